"""The command `join`, a fuzzy join of two files."""

from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

import matching
from matching.joins import JOIN_METHODS
from stewardship.commands.files import FileCommand, formats, read_input
from stewardship.commands.terminal import warn


class Command(FileCommand):
    help = "Join two files on columns that are equal or close."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("left", type=Path, metavar="LEFT")
        parser.add_argument("right", type=Path, metavar="RIGHT")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
        repeated: dict[str, Any] = {"action": "append", "default": []}
        parser.add_argument("--fuzzy", metavar="COL[=RIGHTCOL]", help="a column whose values are close", **repeated)
        parser.add_argument(
            "--method", metavar="M", help=f"one for each --fuzzy: {', '.join(JOIN_METHODS)}", **repeated
        )
        parser.add_argument("--threshold", type=float, metavar="T", help="one for each, in its unit", **repeated)
        parser.add_argument("--exact", metavar="COL[=RIGHTCOL]", help="a column whose values are equal", **repeated)
        parser.add_argument("--best", action="store_true", help="keep only each left row's best match in multi.csv")
        parser.add_argument("--prefix", default="", help="goes before the names of the right file's columns")
        parser.add_argument("--score-column", default="score", metavar="NAME", help="what to call the score")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        count = len(options["fuzzy"])
        methods, thresholds = (_for_each(count, options, name) for name in ("method", "threshold"))
        fuzzy = [
            matching.Fuzzy(left, method or matching.Fuzzy.method, threshold, right)
            for (left, right), method, threshold in zip(map(_sides, options["fuzzy"]), methods, thresholds, strict=True)
        ]
        joined = matching.join(
            read_input(options["left"], options),
            read_input(options["right"], options),
            fuzzy,
            list(map(_sides, options["exact"])),
            formats=formats(options),
            warn=warn,
            **{name: options[name] for name in ("best", "prefix", "score_column")},
        )
        joined.write(options["out"], keep=[options["left"], options["right"]])
        self.say(", ".join(f"{frame.height:,} rows in {name}.csv" for name, frame in vars(joined).items()))


def _sides(names: str) -> tuple[str, str]:
    left, _, right = names.partition("=")
    return left, right or left


def _for_each(count: int, options: dict[str, Any], name: str) -> list[Any]:
    given = options[name] or [None]
    if len(given) not in (1, count) or (options[name] and not count):
        raise CommandError(f"Give one --{name} for each --fuzzy, or one for them all.")
    return list(given if len(given) == count else given * count)
