from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0006_saved_queues"),
    ]

    operations = [
        migrations.AlterField(
            model_name="task",
            name="queue",
            field=models.CharField(
                choices=[
                    ("review", "Pair"),
                    ("teaching", "Teaching"),
                    ("audit", "Audit"),
                    ("groups", "Group"),
                    ("golden", "Golden record"),
                    ("guarded", "Changed account or tax id"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="task",
            name="reason",
            field=models.CharField(
                choices=[
                    ("doubtful", "The rules are in doubt"),
                    ("asked", "Someone asked"),
                    ("changed", "A record has changed since the last answer"),
                    ("parted", "A corrected value may belong to other records"),
                    ("held", "The change is held back until it is answered"),
                ],
                max_length=10,
            ),
        ),
    ]
