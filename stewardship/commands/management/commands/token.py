"""The command `token`, which issues an API token."""

from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import transaction

from matching.core import InputError
from stewardship.accounts.models import User
from stewardship.accounts.tokens import MOST_DAYS, Limits, make_service_account, make_token
from stewardship.commands.campaigns import find_campaign
from stewardship.commands.database import usable_database
from stewardship.commands.terminal import PlainCommand, inert


class Command(PlainCommand):
    help = "Print a new API token for a user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", metavar="USER", help="the account's name")
        parser.add_argument("--campaign", action="append", default=[], help="limit it to this one; can be repeated")
        parser.add_argument("--read-only", action="store_true", help="it changes nothing")
        parser.add_argument("--days", type=int, metavar="N", help="it expires after so many")
        parser.add_argument("--name", default="command line", help="what it is for")
        parser.add_argument("--service", action="store_true", help="USER is a service account, made if there is none")

    def handle(self, *args: Any, **options: Any) -> None:
        name, days = options["name"].strip(), options["days"]
        if days is not None and not 1 <= days <= MOST_DAYS:
            raise CommandError(f"--days must be from 1 to {MOST_DAYS:,}.")
        if not (name.isprintable() and 1 <= len(name) <= 100):
            raise CommandError("--name must be from 1 to 100 printable characters.")
        try:
            with usable_database(), transaction.atomic():
                limits = Limits([find_campaign(one).pk for one in options["campaign"]], options["read_only"], days)
                user = (_service_account if options["service"] else _active_user)(options["user"])
                secret = make_token(user, name, limits=limits)
        except InputError as error:
            raise CommandError(inert(str(error))) from error
        self.say(secret)


def _service_account(name: str) -> User:
    exists = name.isprintable() and User.objects.filter(username=name, is_service=True).exists()
    return _active_user(name) if exists else make_service_account(name, None)


def _active_user(name: str) -> User:
    # A terminal in another encoding gives text that no database takes.
    user = User.objects.filter(username=name).first() if name.isprintable() else None
    if user is None:
        raise CommandError(f"There is no account named {name!r}. An admin can create one on the page Accounts.")
    if not user.is_active:
        raise CommandError(f"The account {name!r} is deactivated. An admin can reactivate it on the page Accounts.")
    return user
