from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0003_signatures"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="contents",
            field=models.JSONField(null=True),
        ),
    ]
