from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("labels", "0002_batches"),
    ]

    operations = [
        migrations.AlterField(
            model_name="decision",
            name="origin",
            field=models.CharField(
                choices=[
                    ("review", "Review"),
                    ("teaching", "Teaching"),
                    ("audit", "Audit"),
                    ("search", "Search"),
                    ("import", "Import"),
                    ("implied", "Implied"),
                ],
                max_length=10,
            ),
        ),
    ]
