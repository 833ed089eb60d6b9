from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("sources", "0003_shown_layouts_and_dropped_values"),
    ]

    operations = [
        migrations.AddField(
            model_name="load",
            name="other_sheets",
            field=models.JSONField(default=list),
        ),
    ]
