import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("labels", "0002_batches"),
        ("quality", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="draw",
            name="action",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="labels.action",
            ),
        ),
        migrations.AddField(
            model_name="sample",
            name="action",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="samples", to="labels.action"
            ),
        ),
    ]
