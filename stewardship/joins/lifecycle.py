"""Start, cancel and delete a fuzzy join, and the steps that read and join its files."""

from dataclasses import asdict
from typing import Any

from django.core.files.storage import default_storage
from django.db import transaction

import matching
from matching.core import InputError
from matching.io import Layout, SheetFault
from stewardship.jobs.attempts import Attempt
from stewardship.jobs.models import State
from stewardship.jobs.scheduler import end_job, start_job
from stewardship.joins.models import SIDES, Join
from stewardship.web.uploads import read_upload

READ_STEP, JOIN_STEP = "read_join", "join"
_ROWS_SHOWN, _CHARACTERS_SHOWN = 3, 100


@transaction.atomic
def start_reading(join: Join, left: Layout, right: Layout) -> None:
    """Have a worker read the files, so that the web process holds only their first rows."""
    cancel_join(join)
    join.left_layout, join.right_layout = asdict(left), asdict(right)
    join.left_columns, join.right_columns, join.previews, join.counts = [], [], {}, {}
    join.job = start_job(f"join {join.pk}", [READ_STEP])
    join.save()


@transaction.atomic
def start_join(join: Join, options: dict[str, Any]) -> None:
    cancel_join(join)
    join.options, join.counts, join.job = options, {}, start_job(f"join {join.pk}", [JOIN_STEP])
    join.save()


def cancel_join(join: Join) -> None:
    if join.job:
        end_job(join.job, State.CANCELLED)


def delete_join(join: Join) -> None:
    cancel_join(join)
    join.folder.delete()
    default_storage.delete(join.left_file)
    default_storage.delete(join.right_file)
    join.delete()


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


def join_files(attempt: Attempt) -> None:
    attempt.guard()
    join = Join.objects.get(job=attempt.step.job)
    given = join.options
    fuzzy = matching.Fuzzy(given["fuzzy_left"], given["method"], given["threshold"], given["fuzzy_right"])
    left = read_upload(join.left_file, join.left_name, join.layout("left"))
    right = read_upload(join.right_file, join.right_name, join.layout("right"))
    warnings = [*left.warnings, *right.warnings]
    joined = matching.join(
        left,
        right,
        [fuzzy] if fuzzy.column else [],
        [(one, other) for one, other in given["exact"]],
        best=given["best"],
        prefix=given["right_prefix"],
        score_column=given["score_column"],
        formats=matching.Formats(date_order=given["date_order"] or None, decimal_mark=given["decimal_mark"] or None),
        warn=warnings.append,
    )
    attempt.guard()
    join.folder.delete()
    for name, frame in vars(joined).items():
        join.result(name).write(frame)
    counts = {name: frame.height for name, frame in vars(joined).items()}
    Join.objects.filter(job=attempt.step.job).update(counts=counts, warnings=warnings)
