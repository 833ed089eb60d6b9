"""The command `restore`, which makes a new installation from a backup."""

from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from stewardship.commands.database import usable_database
from stewardship.commands.terminal import PlainCommand
from stewardship.operations.backups import restore
from stewardship.storage.backends import StorageError


class Command(PlainCommand):
    help = "Restore a backup into a new data folder and an empty database, before `serve` is first started there."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER", help="what `backup` wrote")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        try:
            with usable_database():
                count = restore(folder)
        except StorageError:
            raise
        except OSError as error:
            raise CommandError(f"{error.filename or folder} cannot be used: {error.strerror}.") from error
        self.say(f"Restored the database, {count:,} files and the secret key. Start `serve`.")
