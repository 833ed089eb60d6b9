"""Propose rules from the loaded records."""

from django.db import transaction

from matching.autoconfig import propose
from matching.io import Roles
from stewardship.campaigns.changes import add_version
from stewardship.jobs.attempts import Attempt
from stewardship.sources.columns import are_rules_provisional
from stewardship.sources.models import Load
from stewardship.sources.tables import current_loads, stored_tables, with_keys


def propose_rules(attempt: Attempt) -> None:
    """Propose rules afresh after a load, unless someone has edited or run them."""
    campaign = Load.objects.get(job=attempt.step.job).campaign
    if not are_rules_provisional(campaign) or not (loads := current_loads(campaign)):
        return
    tables, sources = [stored.table for stored in stored_tables(loads)], [one.confirmed_settings for one in loads]
    # A campaign that is to link may still be waiting for its second source.
    proposed = propose(tables, Roles(), link=campaign.mode == "link" and len(tables) > 1, sources=sources)
    rules = proposed.prepared.rules.model_copy(update={"mode": campaign.mode, "sources": sources})
    with transaction.atomic():
        attempt.guard()
        campaign.lock()
        if are_rules_provisional(campaign):
            add_version(campaign, with_keys(rules, campaign), None, "Proposed from the data")
