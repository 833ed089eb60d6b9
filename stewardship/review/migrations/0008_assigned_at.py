from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0004_schedules"),
        ("review", "0007_guarded_queue"),
        ("sources", "0006_schedules"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="task",
            name="assigned_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("assigned_at__isnull", False)),
                fields=["campaign", "assigned_at"],
                name="task_by_assignment",
            ),
        ),
    ]
