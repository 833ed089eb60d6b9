from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="publication",
            name="lease",
            field=models.UUIDField(null=True),
        ),
        migrations.AddField(
            model_name="publication",
            name="renewed_at",
            field=models.DateTimeField(null=True),
        ),
    ]
