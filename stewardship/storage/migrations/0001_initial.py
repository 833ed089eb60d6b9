import secrets
from typing import Any

from django.db import migrations, models


def describe_installation(apps: Any, schema_editor: Any) -> None:
    def values(model: str, field: str) -> list[Any]:
        return list(apps.get_model(model).objects.values_list(field, flat=True))

    inherited = {
        *values("sources.Load", "file"),
        *values("joins.Join", "left_file"),
        *values("joins.Join", "right_file"),
        *(f"joins/{pk}" for pk in values("joins.Join", "pk")),
        *(f"runs/{pk}" for pk in values("runs.Run", "pk")),
    }
    apps.get_model("storage.Installation").objects.create(
        prefix=f"stewardship-{secrets.token_hex(8)}", inherited=sorted(inherited - {""})
    )


class Migration(migrations.Migration):
    initial = True

    dependencies = [("joins", "0001_initial"), ("runs", "0001_initial"), ("sources", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Installation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("prefix", models.CharField(max_length=50)),
                ("inherited", models.JSONField(default=list)),
            ],
        ),
        migrations.RunPython(describe_installation, migrations.RunPython.noop),
    ]
