"""A worker reads a join's files, so that the web process holds only their first rows."""

from dataclasses import asdict
from typing import Any

from django.db import transaction

from matching.errors import InputError
from matching.tables.layout import Layout
from matching.tables.workbook import SheetFault
from stewardship.jobs.performing import Attempt
from stewardship.jobs.scheduling import start_job
from stewardship.joins.joining import cancel_join
from stewardship.joins.models import SIDES, Join
from stewardship.site.uploads import read_upload

STEP = "read_join"
_ROWS_SHOWN, _CHARACTERS_SHOWN = 3, 100


@transaction.atomic
def start_reading(join: Join, left: Layout, right: Layout) -> None:
    cancel_join(join)
    join.left_layout, join.right_layout = asdict(left), asdict(right)
    join.left_columns, join.right_columns, join.previews, join.counts = [], [], {}, {}
    join.job = start_job(f"join {join.pk}", [STEP])
    join.save()


def read_files(attempt: Attempt) -> None:
    attempt.guard()
    join = Join.objects.get(job=attempt.step.job)
    previews = {side: _preview(join, side) for side in SIDES}
    columns = {f"{side}_columns": previews[side].pop("columns") for side in SIDES}
    attempt.guard()
    Join.objects.filter(job=attempt.step.job).update(previews=previews, **columns)


def _preview(join: Join, side: str) -> dict[str, Any]:
    try:
        table = read_upload(getattr(join, f"{side}_file"), getattr(join, f"{side}_name"), join.layout(side))
    except InputError as error:
        return {"columns": [], "sheets": error.sheets if isinstance(error, SheetFault) else (), "fault": str(error)}
    rows = [[cell[:_CHARACTERS_SHOWN] for cell in row] for row in table.values.head(_ROWS_SHOWN).rows()]
    return {"columns": table.values.columns, "sheets": table.sheets, "rows": rows, "notes": table.warnings}
