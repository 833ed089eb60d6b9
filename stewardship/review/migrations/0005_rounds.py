from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("review", "0004_parted_reason")]

    operations = [
        migrations.AddField("teaching", "is_settled", models.BooleanField(db_default=False)),
        migrations.AddField("teaching", "doubted", models.JSONField(default=list)),
        migrations.AddField("teaching", "round_start", models.PositiveIntegerField(db_default=0)),
    ]
