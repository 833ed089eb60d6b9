from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="column_titles",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="campaign",
            name="column_uses",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="campaign",
            name="entity",
            field=models.CharField(blank=True, max_length=20),
        ),
        migrations.AddField(
            model_name="campaign",
            name="is_entity_chosen",
            field=models.BooleanField(default=False),
        ),
    ]
