"""Propose rules from the loaded records."""

from functools import partial

from django.db import transaction

from matching.autoconfig import entities_for, propose
from matching.io import Roles
from matching.normalise import AmbiguousFormatError
from matching.rules import infer_formats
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
    link, entity = campaign.mode == "link" and len(tables) > 1, campaign.entity or None
    how = partial(propose, tables, Roles(), link=link, sources=sources, uses=campaign.column_uses)
    prepared, note = how(entity=entity).prepared, "Proposed from the data"
    if entity and entity not in (entities_for(prepared.rules.fields) or [entity]):
        prepared, note = how().prepared, f"{note}, which holds no {entity.replace('_', ' ')}"
    for source in prepared.rules.repeating_sources:
        note += f". Several records of {source} often fit one of another source, so an entity can take several"
    rules = prepared.rules.model_copy(update={"mode": campaign.mode, "sources": sources})
    try:
        infer_formats(rules, prepared.records)
    except AmbiguousFormatError:
        # Formats are left for each run to infer, but for those that only the proposal could settle.
        rules = rules.model_copy(update={"sources": prepared.rules.sources})
    with transaction.atomic():
        attempt.guard()
        campaign.lock()
        if are_rules_provisional(campaign):
            add_version(campaign, with_keys(rules, campaign), None, note)
