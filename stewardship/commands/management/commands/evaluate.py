"""The command `evaluate`, which measures precision and recall on files."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

import matching
from matching.evaluation import Interval
from stewardship.commands.files import (
    FileCommand,
    add_matching_arguments,
    matching_arguments,
    progress_bar,
    read_answers,
)
from stewardship.commands.terminal import warn

_RATES = ("precision", "recall", "f1")
_COUNTS = ("threshold", "tp", "fp", "fn", *_RATES)
_BELOW_THE_MINIMUM = 3


class Command(FileCommand):
    help = "Precision and recall by threshold: counted over labelled pairs, and estimated from a random sample."

    def add_arguments(self, parser: CommandParser) -> None:
        add_matching_arguments(parser)
        parser.add_argument("--labels", type=Path, required=True, metavar="F", help="the answers to judge by")
        parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
        for rate in ("precision", "recall"):
            parser.add_argument(
                f"--min-{rate}", type=float, metavar="X", help=f"fail if {rate} at the merge threshold is below X"
            )
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        wanted = {rate: options[f"min_{rate}"] for rate in ("precision", "recall")}
        for rate, least in wanted.items():
            if least is not None and not 0 <= least <= 1:
                raise CommandError(f"--min-{rate} must be from 0 to 1, such as 0.95, not {least:g}.")
        with progress_bar() as progress:
            labels = read_answers(options["labels"])
            found = matching.evaluate(**matching_arguments(options), labels=labels, progress=progress)
        self.say(_json(found) if options["json"] else _tables(found))
        if found.unanswered:
            warn(
                f"{found.unanswered:,} of the sample's {found.draws:,} pairs have no answer, "
                "which widens the intervals. To get them in sample.csv, run match with these labels and --sample."
            )
        if shortfalls := found.shortfalls(**wanted):
            raise CommandError(" ".join(shortfalls), returncode=_BELOW_THE_MINIMUM)


def _json(found: matching.Evaluation) -> str:
    document = {
        "thresholds": [asdict(row) | {rate: getattr(row, rate) for rate in _RATES} for row in found],
        "merge_threshold": found.current.threshold,
        "uncompared_matches": found.uncompared_matches,
        "missed_by_blocking": found.missed_by_blocking and asdict(found.missed_by_blocking),
        "sample": {"draws": found.draws, "unanswered": found.unanswered} if found.draws else None,
    }
    return json.dumps(document, indent=2)


def _tables(found: matching.Evaluation) -> str:
    lines = _estimates(found) if found.draws else []
    lines.append("Counts over the labelled pairs only; they do not describe the other pairs.")
    for cells in (_COUNTS, *([_shown(getattr(row, name)) for name in _COUNTS] for row in found)):
        lines.append("".join(f"{cell:>11}" for cell in cells))
    if found.uncompared_matches:
        lines.append(f"Labelled matches that were never compared, and count as misses: {found.uncompared_matches:,}.")
    return "\n".join(lines)


def _estimates(found: matching.Evaluation) -> list[str]:
    missed = found.missed_by_blocking
    rows = [("threshold", "precision", "recall" if missed else "recall among compared pairs")]
    rows += [
        (_shown(row.threshold), _interval(row.estimated_precision), _interval(row.estimated_recall)) for row in found
    ]
    lines = [f"Estimates for the whole run with 95% intervals, from a random sample of {found.draws:,} pairs."]
    lines += ["{:>11}{:>30}{:>30}".format(*row) for row in rows]
    if missed:
        lines.append(
            f"Recall counts the matches that blocking missed: about {missed.value:,.0f} ({missed.low:,.0f} to "
            f"{missed.high:,.0f}). That assumes that a wider search finds them, mostly among its most alike pairs."
        )
    bare, recall = found.current.recall_assuming_nothing, found.current.estimated_recall
    if recall and bare is not None and bare < recall.low:
        lines.append(
            "Recall assumes that few matches hide among the many low scores where the sample found none. "
            f"Without that, at {found.current.threshold:g} it could be as low as {bare:.4f}."
        )
    return [*lines, ""]


def _interval(found: Interval | None) -> str:
    return f"{found.value:.4f} ({found.low:.4f} to {found.high:.4f})" if found else "not measured yet"


def _shown(value: float | None) -> str:
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.4f}"
