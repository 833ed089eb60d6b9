"""The command `schedule`, which sets, lists, starts and removes a campaign's schedules."""

from typing import Any

from django.core.management import CommandParser

from matching.core import InputError
from stewardship.campaigns.models import Campaign
from stewardship.commands.campaigns import CampaignCommand
from stewardship.schedules.changes import DEFAULT_NAME, remove_schedule, set_schedule
from stewardship.schedules.firing import fire_now
from stewardship.schedules.models import Outcome, Schedule
from stewardship.schedules.wording import lines_of
from stewardship.tasks import complete_occurrence


class Command(CampaignCommand):
    help = "Set when a campaign is loaded, matched and written back. With only the campaign, list its schedules."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("when", nargs="?", metavar="WHEN", help="such as 'every day at 02:00', or cron")
        parser.add_argument("--time-zone", metavar="ZONE", help="of all the campaign's schedules, as Europe/London")
        parser.add_argument("--steps", help="some of load,match,write (default: all three)")
        parser.add_argument("--name", default=DEFAULT_NAME, help=f"which schedule (default: {DEFAULT_NAME})")
        action = parser.add_mutually_exclusive_group()
        action.add_argument("--pause", action="store_const", const=True, dest="paused")
        action.add_argument("--resume", action="store_const", const=False, dest="paused")
        action.add_argument("--remove", action="store_true")
        action.add_argument("--now", action="store_true", help="start it now, and wait for its outcome")

    def handle(self, *args: Any, **options: Any) -> None:
        campaign, name, steps = options["campaign"], options["name"], options["steps"]
        given = {key: options[key] for key in ("when", "time_zone", "paused")}
        given["stages"] = None if steps is None else steps.replace(",", " ").split()
        if any(value is not None for value in given.values()):
            set_schedule(campaign, name, None, **given)
        if options["remove"]:
            remove_schedule(_named(campaign, name), None)
        if options["now"]:
            self._start(_named(campaign, name))
        else:
            self.say("\n".join(map(_told, campaign.schedules.order_by("name"))) or f"{campaign} has no schedule.")

    def _start(self, schedule: Schedule) -> None:
        occurrence = complete_occurrence(fire_now(schedule, None))
        for line in lines_of(occurrence):
            self.say(line.text)
        if occurrence.outcome != Outcome.DONE:
            raise InputError(f"The schedule did not finish: {occurrence.get_outcome_display().lower()}.")


def _named(campaign: Campaign, name: str) -> Schedule:
    if found := campaign.schedules.filter(name=name).first():
        return found
    raise InputError(f"{campaign} has no schedule called {name!r}.")


def _told(schedule: Schedule) -> str:
    zone, last = schedule.campaign.zone, schedule.occurrences.order_by("pk").last()
    told = f"{schedule}: {schedule.when} ({zone.key}): {', '.join(schedule.stages)}."
    told += f" Next: {schedule.next_at.astimezone(zone):%Y-%m-%d %H:%M}." if schedule.next_at else " Paused."
    return told + (f" Last: {last.started_at.astimezone(zone):%Y-%m-%d %H:%M}, {last.outcome}." if last else "")
