"""Create a campaign, and add a version to its rules. Both are logged."""

from django.db import transaction

from matching.rules import RuleSet, dump_rules
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.models import Campaign, Role, RuleSetVersion


@transaction.atomic
def create_campaign(name: str, owner: User, mode: str = "dedupe") -> Campaign:
    campaign = Campaign.objects.create(name=name, mode=mode)
    campaign.members.create(user=owner, role=Role.OWNER)
    log(campaign.pk, owner, Event.CAMPAIGN, f"Created the campaign {name}", after=f"owned by {owner}")
    return campaign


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
