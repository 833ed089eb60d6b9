import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0003_column_checks"),
        ("entities", "0004_holders_of_overrides"),
        ("labels", "0005_settlements"),
        ("sources", "0005_guessed_columns"),
    ]

    operations = [
        migrations.AddField(
            model_name="override",
            name="overruled",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="override",
            name="reason",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.CreateModel(
            name="Clearance",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("entity_id", models.CharField(max_length=20)),
                ("column", models.TextField()),
                ("since", models.PositiveIntegerField()),
                ("accepts", models.BooleanField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="clearances", to="labels.decision"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["campaign", "entity_id"], name="clearance_by_entity")],
            },
        ),
        migrations.CreateModel(
            name="Departure",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("since", models.PositiveIntegerField()),
                ("until", models.PositiveIntegerField(null=True)),
                ("entity_id", models.CharField(max_length=20)),
                ("golden", models.TextField()),
                ("name", models.CharField(max_length=200)),
                ("whole", models.TextField()),
                (
                    "campaign",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "record",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="sources.record",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["campaign", "name"], name="departure_by_name")],
            },
        ),
    ]
