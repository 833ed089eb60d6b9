import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0001_initial"),
        ("labels", "0001_initial"),
        ("sources", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "action",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="batch",
                        serialize=False,
                        to="labels.action",
                    ),
                ),
                ("after_decision", models.BigIntegerField()),
                ("leased_until", models.DateTimeField(null=True)),
                ("holds", models.BooleanField(default=False)),
                ("is_tidy", models.BooleanField(default=False)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="label",
            name="one_label_a_pair",
        ),
        migrations.AddField(
            model_name="label",
            name="is_arriving",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="batch",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="campaigns.campaign"
            ),
        ),
        migrations.AddField(
            model_name="label",
            name="batch",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="labels.batch",
            ),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(fields=["left", "right"], name="label_by_records"),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(condition=models.Q(("batch__isnull", False)), fields=["batch"], name="label_by_batch"),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(
                condition=models.Q(("batch", None)), fields=("left", "right"), name="one_label_a_pair"
            ),
        ),
    ]
