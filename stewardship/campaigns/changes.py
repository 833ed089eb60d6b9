"""Create a campaign, say what its columns hold, and add a version to its rules. All are logged."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from django.db import transaction

from matching.rules import RuleSet, dump_rules
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.models import Campaign, Role, RuleSetVersion

TITLE_LENGTH = 60


@transaction.atomic
def create_campaign(name: str, owner: User, mode: str = "dedupe", entity: str | None = None) -> Campaign:
    campaign = Campaign.objects.create(name=name, mode=mode, entity=entity or "", is_entity_chosen=bool(entity))
    campaign.members.create(user=owner, role=Role.OWNER)
    log(campaign.pk, owner, Event.CAMPAIGN, f"Created the campaign {name}", after=f"owned by {owner}")
    return campaign


@dataclass(frozen=True)
class ColumnChoices:
    """What an owner says about columns, by their shared names. A blank takes an earlier choice back."""

    uses: Mapping[str, str] = field(default_factory=dict)
    titles: Mapping[str, str] = field(default_factory=dict)
    entity: str | None = None
    """Blank for the stricter choice, and None if it was not asked."""


@transaction.atomic
def choose_for_columns(campaign: Campaign, choices: ColumnChoices, user: User | None) -> None:
    campaign.lock()
    campaign.refresh_from_db()
    for what, stored, given in (
        ("use", campaign.column_uses, choices.uses),
        ("title", campaign.column_titles, choices.titles),
    ):
        for column, value in given.items():
            if (was := stored.pop(column, "")) != value:
                log(campaign.pk, user, Event.CAMPAIGN, f"Set the {what} of {column[:100]}", before=was, after=value)
            stored |= {column: value} if value else {}
    if choices.entity is not None:
        if choices.entity != campaign.entity:
            log(
                campaign.pk,
                user,
                Event.CAMPAIGN,
                "Chose what one entity is",
                before=campaign.entity,
                after=choices.entity,
            )
        campaign.entity, campaign.is_entity_chosen = choices.entity, True
    campaign.save(update_fields=["column_uses", "column_titles", "entity", "is_entity_chosen"])


@transaction.atomic
def add_version(campaign: Campaign, rules: RuleSet, author: User | None, note: str = "") -> RuleSetVersion:
    """Save the rules as the campaign's next version, or return the latest version if they are the same as it."""
    campaign.lock()
    latest, yaml = campaign.latest_rule_set(), dump_rules(rules)
    if latest and latest.yaml == yaml:
        return latest
    number, before = (latest.number + 1, f"version {latest.number}") if latest else (1, "")
    log(campaign.pk, author, Event.RULES, note[:200] or "Saved the rules", before=before, after=f"version {number}")
    return campaign.rule_sets.create(number=number, yaml=yaml, author=author, note=note[:200])
