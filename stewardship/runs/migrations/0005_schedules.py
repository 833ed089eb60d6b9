from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("runs", "0004_contents"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="is_scheduled",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="run",
            name="regrouping",
            field=models.JSONField(default=dict),
        ),
    ]
