"""The command `export`, which writes a campaign's results to a file or to a database's table."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import CommandError, CommandParser

from stewardship.campaigns.models import Campaign
from stewardship.commands.campaigns import CampaignCommand
from stewardship.databases.addresses import parse_address
from stewardship.databases.connections import granted_by_name
from stewardship.databases.contents import SHAPES
from stewardship.databases.destinations import add_destination, start_write
from stewardship.databases.models import Content
from stewardship.databases.targets import Target
from stewardship.databases.writing import report, write_table
from stewardship.storage.rows import unguarded
from stewardship.tasks import complete_job
from stewardship.web.downloads import csv_chunks, workbook_chunks


class Command(CampaignCommand):
    help = "Write a campaign's golden records, crosswalk, labels or relations to a file, or to a database's table."
    changes_campaign = False

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("content", choices=Content.values)
        where = parser.add_mutually_exclusive_group(required=True)
        where.add_argument("--out", type=Path, metavar="FILE", help="exact CSV, or a workbook if it ends in .xlsx")
        where.add_argument("--to", metavar="URL", help="a database, or the name of one of the campaign's connections")
        parser.add_argument("--table", metavar="T", help="with --to: a new table, or one that an earlier export made")

    def handle(self, *args: Any, **options: Any) -> None:
        campaign, content, to, table = (options[name] for name in ("campaign", "content", "to", "table"))
        if (to is None) != (table is None):
            raise CommandError("--to and --table go together.")
        if to is None:
            _to_file(campaign, content, options["out"])
        else:
            counts = _to_table(campaign, content, to, table)
            self.say(f"{table}: {report(counts)}. It has {counts['rows']:,} rows.")


def _to_table(campaign: Campaign, content: str, to: str, table: str) -> dict[str, int]:
    if "://" in to:
        return write_table(parse_address(to, is_operators=True), Target.of(campaign, content, table), None, unguarded)
    write = start_write(add_destination(campaign, granted_by_name(campaign, to), content, table, None), None)
    complete_job(write.job)
    write.refresh_from_db()
    return dict(write.counts)


def _to_file(campaign: Campaign, content: str, path: Path) -> None:
    if path.suffix.lower() in (".parquet", ".json", ".jsonl", ".gz", ".xls", ".ods"):
        raise CommandError(f"--out writes CSV, or a workbook if the name ends in .xlsx. It cannot write {path.suffix}.")
    header, rows = SHAPES[content].export(campaign, None)
    table = chain([header], rows)
    is_workbook = path.suffix.lower() == ".xlsx"
    try:
        _replace(path, workbook_chunks(table) if is_workbook else map(str.encode, csv_chunks(table, exact=True)))
    except OSError as error:
        raise CommandError(f"{path} cannot be written: {error.strerror or error}.") from error


def _replace(path: Path, chunks: Iterable[bytes]) -> None:
    """Write the file beside its place first, so that a reader never finds half of it. A pipe is written directly."""
    if path.exists() and not path.is_file():
        with path.open("wb") as pipe:
            pipe.writelines(chunks)
        return
    place = path.resolve()
    with TemporaryDirectory(dir=place.parent, prefix=".writing-") as folder:
        with (draft := Path(folder, "draft")).open("wb") as file:
            file.writelines(chunks)
        if place.exists():
            draft.chmod(place.stat().st_mode)
        draft.replace(place)
