from typing import Any

from django.db import migrations, models


def keep_sheets(apps: Any, schema_editor: Any) -> None:
    joins = apps.get_model("joins", "Join").objects
    for pk, left, right in list(joins.values_list("pk", "left_sheet", "right_sheet")):
        joins.filter(pk=pk).update(left_layout={"sheet": left or None}, right_layout={"sheet": right or None})


class Migration(migrations.Migration):
    dependencies = [("joins", "0001_initial")]

    operations = [
        migrations.AddField("join", "left_layout", models.JSONField(default=dict)),
        migrations.AddField("join", "right_layout", models.JSONField(default=dict)),
        migrations.AddField("join", "previews", models.JSONField(default=dict)),
        migrations.AlterField("join", "left_columns", models.JSONField(default=list)),
        migrations.AlterField("join", "right_columns", models.JSONField(default=list)),
        migrations.RunPython(keep_sheets),
    ]
