import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    # Databases of the first release have this table under the name of another app.
    replaces = [("teaching", "0001_initial")]

    dependencies = [
        ("jobs", "0001_initial"),
        ("review", "0001_initial"),
        ("runs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Teaching",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("last_decision", models.BigIntegerField(null=True)),
                ("yaml", models.TextField(blank=True)),
                ("history", models.JSONField(default=list)),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="teaching", to="jobs.job"
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="teaching", to="runs.run"
                    ),
                ),
            ],
            options={"db_table": "teaching_teaching"},
        ),
    ]
