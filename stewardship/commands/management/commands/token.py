"""The command `token`, which issues an API token."""

from typing import Any

from django.core.management import CommandError, CommandParser

from stewardship.accounts.models import User
from stewardship.accounts.tokens import make_token
from stewardship.commands.database import usable_database
from stewardship.commands.terminal import PlainCommand


class Command(PlainCommand):
    help = "Print a new API token for a user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", metavar="USER", help="the name that they sign in with")

    def handle(self, *args: Any, **options: Any) -> None:
        with usable_database():
            self.say(make_token(_active_user(options["user"]), "command line"))


def _active_user(name: str) -> User:
    # A terminal in another encoding gives text that no database takes.
    user = User.objects.filter(username=name).first() if name.isprintable() else None
    if user is None:
        raise CommandError(f"There is no account named {name!r}. An admin can create one on the page Accounts.")
    if not user.is_active:
        raise CommandError(f"The account {name!r} is deactivated. An admin can reactivate it on the page Accounts.")
    return user
