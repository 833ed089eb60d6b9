"""The command `load`, which loads a file into a campaign."""

from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.management import CommandError, CommandParser

from stewardship.commands.campaigns import CampaignCommand
from stewardship.commands.files import add_reading_arguments, formats, layout
from stewardship.commands.terminal import warn
from stewardship.sources.loads import start_load
from stewardship.sources.risks import MAX_REMOVED
from stewardship.tasks import complete_job
from stewardship.web.uploads import check_upload


class Command(CampaignCommand):
    help = "Load a file into a campaign's source, whole or as changes."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--source", metavar="S", help="otherwise the file's stem")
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
        add_reading_arguments(parser.add_argument_group("how the file is written, if not as the source's last one"))

    def handle(self, *args: Any, **options: Any) -> None:
        path, source = options["file"], options["source"] or None
        how = {name: options[name] for name in ("delta", "key", "removal_column", "max_removed", "force")}
        try:
            with path.open("rb") as file:
                upload = check_upload(UploadedFile(file, path.name, size=path.stat().st_size))
                load = start_load(
                    options["campaign"], upload, None, source, layout=layout(options), formats=formats(options), **how
                )
        except OSError as error:
            raise CommandError(f"{error.filename or path}: {error.strerror or error}.") from error
        assert load.job
        complete_job(load.job)
        load.refresh_from_db()
        for warning in load.warnings:
            warn(warning)
        self.say(f"{load.source}: {load.report}. It has {load.counts['records']:,} records.")
