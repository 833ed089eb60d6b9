"""The command `load`, which loads a file, a table or a query into a campaign."""

from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.management import CommandError, CommandParser

from stewardship.commands.campaigns import CampaignCommand
from stewardship.commands.files import add_reading_arguments, formats, layout
from stewardship.commands.terminal import warn
from stewardship.databases.addresses import parse_address
from stewardship.databases.connections import granted_by_name
from stewardship.databases.extracts import extract_now, start_extract
from stewardship.databases.models import Extract
from stewardship.sources.loads import start_load
from stewardship.sources.models import Load
from stewardship.sources.risks import MAX_REMOVED
from stewardship.tasks import complete_job
from stewardship.web.uploads import check_upload


class Command(CampaignCommand):
    help = "Load a file, or a database's table or query, into a campaign's source, whole or as changes."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        # With nargs="?", argparse would not find a FILE that follows an option.
        parser.add_argument("file", type=Path, metavar="FILE", help="left out with --from").required = False
        parser.add_argument("--source", metavar="S", help="otherwise the file's stem, or the table's name")
        parser.add_argument("--delta", action="store_true", help="the file holds only new, changed and removed rows")
        parser.add_argument("--key", metavar="C", help="a new source's key column; '' if it has none")
        parser.add_argument(
            "--removal-column", default="", metavar="C", help="marks a delta's removals, if not _removed"
        )
        parser.add_argument(
            "--max-removed",
            type=int,
            default=MAX_REMOVED,
            metavar="PERCENT",
            help="refuse a file that would remove more of the source (default 50)",
        )
        parser.add_argument("--force", action="store_true", help="store the file even if it looks like a mistake")
        database = parser.add_argument_group("from a database, in place of FILE")
        database.add_argument("--from", metavar="URL", help="or the name of one of the campaign's connections")
        database.add_argument("--table", default="", metavar="T", help="a table or view, or SCHEMA.TABLE")
        database.add_argument("--query", default="", metavar="SQL", help="one SELECT statement")
        database.add_argument("--changed-at", default="", metavar="C", help="fetch only the rows that it shows changed")
        database.add_argument("--whole", action="store_true", help="fetch every row this time, despite --changed-at")
        add_reading_arguments(parser.add_argument_group("how the file is written, if not as the source's last one"))

    def handle(self, *args: Any, **options: Any) -> None:
        if (options["file"] is None) == (options["from"] is None):
            raise CommandError("Give either a FILE, or a database with --from.")
        how = {name: options[name] for name in ("key", "removal_column", "max_removed", "force")}
        load = (_from_file if options["file"] else _from_database)(options, how | {"formats": formats(options)})
        assert load.job
        complete_job(load.job)
        load.refresh_from_db()
        for warning in load.warnings:
            warn(warning)
        self.say(f"{load.source}: {load.report}. It has {load.counts['records']:,} records.")


def _from_file(options: dict[str, Any], how: dict[str, Any]) -> Load:
    if any(options[name] for name in ("table", "query", "changed_at", "whole")):
        raise CommandError("--table, --query, --changed-at and --whole go with --from.")
    campaign, path, source = options["campaign"], options["file"], options["source"] or None
    try:
        with path.open("rb") as file:
            upload = check_upload(UploadedFile(file, path.name, size=path.stat().st_size))
            return start_load(campaign, upload, None, source, delta=options["delta"], layout=layout(options), **how)
    except OSError as error:
        raise CommandError(f"{error.filename or path}: {error.strerror or error}.") from error


def _from_database(options: dict[str, Any], how: dict[str, Any]) -> Load:
    campaign, given = options["campaign"], options["from"]
    extract = Extract(campaign=campaign, table=options["table"].strip(), query=options["query"].strip())
    extract.changed_column, extract.holds_changes = options["changed_at"], options["delta"]
    extract.is_whole, source = options["whole"], options["source"] or extract.table.rpartition(".")[2]
    if extract.query and not source:
        raise CommandError("With --query, name the source with --source.")
    if "://" in given:
        return extract_now(extract, parse_address(given, is_operators=True), source, **how)
    extract.connection = granted_by_name(campaign, given)
    return start_extract(extract, source, **how)
