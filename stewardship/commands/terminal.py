"""A command's messages and errors, escaped so that the contents of a file cannot control the terminal."""

import re
import sys
from typing import Any

from django.core.management import BaseCommand, CommandError

from matching.core import InputError
from stewardship.storage.backends import StorageError

_CONTROL = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class PlainCommand(BaseCommand):
    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except (InputError, CommandError) as error:
            raise CommandError(inert(str(error)), returncode=getattr(error, "returncode", 1)) from error
        except StorageError as error:
            raise CommandError(f"The file storage could not be used: {error}.") from error

    def say(self, text: str) -> None:
        self.stdout.write(inert(text))


def warn(warning: str) -> None:
    print(f"Warning: {inert(warning)}", file=sys.stderr)


def inert(text: str) -> str:
    """The text with its control characters and direction overrides written as escapes."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
