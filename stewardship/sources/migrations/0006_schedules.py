from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0005_guessed_columns"),
    ]

    operations = [
        migrations.AddField(
            model_name="load",
            name="held_risks",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="load",
            name="is_scheduled",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
