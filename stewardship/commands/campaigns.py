"""The base class of the commands that work on a campaign."""

from typing import Any

from django.core.management import CommandError, CommandParser

from matching.core import InputError
from stewardship.campaigns.models import Campaign
from stewardship.commands.database import usable_database
from stewardship.commands.terminal import PlainCommand, inert


class CampaignCommand(PlainCommand):
    changes_campaign = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("campaign", metavar="CAMPAIGN", help="its name, or the number in its address")

    @usable_database()
    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            campaign = find_campaign(str(options["campaign"]))
            if campaign.deletion_id or (campaign.archived_at and self.changes_campaign):
                raise InputError(f"{campaign} is archived, so nothing in it can change. An owner can restore it.")
            return super().execute(*args, **options | {"campaign": campaign})
        except InputError as error:
            raise CommandError(inert(str(error))) from error


def find_campaign(wanted: str) -> Campaign:
    known = list(Campaign.objects.order_by("pk"))
    found = [one for one in known if str(one.pk) == wanted] or [one for one in known if one.name == wanted]
    if len(found) != 1:
        listed = ", ".join(f"{one.pk} ({one})" for one in found or known) or "none"
        raise InputError(
            f"{'Several campaigns are' if found else 'No campaign is'} called {wanted!r}. There are: {listed}."
        )
    return found[0]
