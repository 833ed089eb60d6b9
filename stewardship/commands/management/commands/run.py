"""The command `run`, which matches a campaign and publishes the results."""

from typing import Any

from django.core.management import CommandParser

from stewardship.commands.campaigns import CampaignCommand
from stewardship.pipeline.decisions import apply_decisions
from stewardship.runs.lifecycle import start_run
from stewardship.tasks import complete_job


class Command(CampaignCommand):
    help = "Match a campaign's records and publish the results."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--full", action="store_true", help="match every record, not only what has changed")

    def handle(self, *args: Any, **options: Any) -> None:
        run = start_run(options["campaign"], None, full=options["full"])
        complete_job(run.job)
        apply_decisions(run.campaign)
        run.refresh_from_db()
        counts = "{records:,} records, {entities:,} entities, {unanswered_pairs:,} pairs for review"
        self.say(f"Run {run.number} is published: {counts.format_map(run.summary)}. {run.extent}")
