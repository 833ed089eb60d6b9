from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("labels", "0003_implied_origin"),
    ]

    operations = [
        migrations.AddField(
            model_name="decision",
            name="relation",
            field=models.CharField(
                blank=True,
                choices=[
                    ("household", "Household"),
                    ("branch", "Branch"),
                    ("parent_or_sister", "Parent or sister"),
                    ("shared_account", "Shared account"),
                ],
                db_default="",
                default="",
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("relation", ""), _negated=True), fields=["campaign"], name="decision_with_relation"
            ),
        ),
    ]
