from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_entity_and_columns"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="column_checks",
            field=models.JSONField(default=dict),
        ),
    ]
