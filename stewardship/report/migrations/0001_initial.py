import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [("runs", "0002_lease")]

    operations = [
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="tally",
                        serialize=False,
                        to="runs.run",
                    ),
                ),
                ("generation", models.PositiveIntegerField()),
                ("names", models.JSONField()),
                ("counts", models.JSONField()),
            ],
        ),
    ]
