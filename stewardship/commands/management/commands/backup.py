"""The command `backup`, which copies a running installation into a folder."""

from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from stewardship.commands.database import usable_database
from stewardship.commands.terminal import PlainCommand
from stewardship.operations.backups import back_up
from stewardship.storage.backends import StorageError


class Command(PlainCommand):
    help = "Copy the database, the stored files and the secret key into a folder. Stewardship can keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        try:
            with usable_database():
                count = back_up(folder)
        except StorageError:
            raise
        except OSError as error:
            raise CommandError(f"{folder} cannot be written: {error.strerror}.") from error
        self.say(f"Backed up the database, {count:,} files and the secret key to {folder}.")
