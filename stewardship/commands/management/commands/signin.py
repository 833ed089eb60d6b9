"""The command `signin`, which is the way back in when the provider, a password or a second factor fails."""

from typing import Any

from django.core.management import CommandError, CommandParser

from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.commands.database import usable_database
from stewardship.commands.terminal import PlainCommand
from stewardship.sign_in.factors import reset_factors
from stewardship.sign_in.links import COMMAND


class Command(PlainCommand):
    help = "Print a link that signs a user in, once and within ten minutes, with no password or second factor."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", metavar="USER", help="the name of their account")
        parser.add_argument("--reset-second-factor", action="store_true", help="also remove their second factors")
        parser.add_argument(
            "--site",
            default="http://127.0.0.1:8000",
            help="where `serve` answers, if STEWARDSHIP_URL is not set (default: %(default)s)",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        name = options["user"]
        with usable_database():
            # A terminal in another encoding gives text that no database takes.
            user = User.objects.filter(username=name).first() if name.isprintable() else None
            if user is None or not COMMAND.is_for(user):
                raise CommandError(
                    f"No account named {name!r} can sign in. The command createsuperuser makes an admin."
                )
            if options["reset_second_factor"]:
                reset_factors(user, None)
            log(None, None, Event.ACCOUNT, f"Made a link that signs {user} in, on the command line")
            self.say(COMMAND.address(user, options["site"]))
