from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0002_previews_and_risks"),
    ]

    operations = [
        migrations.AddField(
            model_name="load",
            name="shown_layout",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="tombstone",
            name="dropped_values",
            field=models.JSONField(default=list),
        ),
    ]
