"""Settle the rest of a pattern, and keep it for future loads."""

from dataclasses import asdict

import polars as pl
from django.db import transaction
from django.utils.translation import gettext as _

from matching.model import points
from matching.patterns import Conditions, KeptPattern
from matching.rules import RuleError, checked_rules
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.access import Access
from stewardship.campaigns.changes import add_version
from stewardship.campaigns.models import Role
from stewardship.labels.decisions import Refused
from stewardship.labels.models import Action, SettledPair, Settlement, Verdict
from stewardship.labels.settled import announce
from stewardship.patterns.board import VERSIONED, Row
from stewardship.patterns.grouping import tidy
from stewardship.patterns.models import Pattern, restored, stored
from stewardship.storage.rows import insert_rows, unguarded

_LONGEST_NAME = 190


def settle(row: Row, access: Access, verdict: str, most_mistakes: int) -> Settlement:
    """Settle a pattern's undrawn pairs, as one action. It is refused if the bound is worse than the one accepted."""
    access.require(Role.VALIDATOR, changing=True)
    campaign, evidence, run = access.campaign, row.standing.evidence, row.board.publication.run
    assert run
    if not evidence.proves_most:
        raise Refused(_("The answers do not yet show what most of this pattern's other pairs are. Answer more draws."))
    if verdict != evidence.verdict or evidence.most_mistakes > most_mistakes:
        raise Refused(_("Nothing was settled, because the answers do not support that. Look at the pattern again."))
    # A later, lower review threshold must not widen a kept pattern to pairs that no sample has seen.
    reviewed, doubts = Conditions(lowest=points(run.rules.thresholds.review)), row.board.doubts
    parts = [
        doubts.fenced(one, is_same=verdict == Verdict.MATCH) & reviewed for one in doubts.described(row.pattern.parts)
    ]
    figures = asdict(evidence) | {name: getattr(evidence, name) for name in ("most_mistakes", "expected_mistakes")}
    settlement = campaign.settlements.create(
        name=row.name,
        verdict=verdict,
        count=evidence.rest,
        evidence=figures,
        conditions=stored(parts) if row.standing.may_be_kept else [],
    )
    pairs = row.rest.select(pl.col(VERSIONED).name.suffix("_id"))
    insert_rows(SettledPair, pairs, unguarded, campaign_id=campaign.pk, settlement_id=settlement.pk)
    with transaction.atomic():
        campaign.lock()
        if not Pattern.objects.filter(pk=row.pattern.pk, lot=row.pattern.lot_id).update(lot=None):
            raise Refused(_("Nothing was settled, because someone has just settled, split or regrouped that pattern."))
        settlement.action = campaign.actions.create(kind=Action.Kind.PATTERN, by=access.user)
        settlement.save(update_fields=["action"])
        announce(settlement, settlement.action)
        what = f"Settlement {settlement.pk} of {evidence.rest:,} pairs: {row.name}"
        after = (
            f"settled as {verdict}, after {evidence.agreeing} of {evidence.counted} draws; "
            f"{evidence.expected_mistakes:.1f} mistakes expected, and at most {evidence.most_mistakes:,}"
        )
        log(campaign.pk, access.user, Event.DECISION, what, before="in the queue", after=after)
    tidy(campaign)
    return settlement


@transaction.atomic
def keep(settlement: Settlement, access: Access) -> None:
    """Save a version of the rules in which the pattern settles future pairs. It applies from the next run."""
    access.require(Role.OWNER, changing=True)
    campaign = access.campaign
    campaign.lock()
    settlement.refresh_from_db()
    latest = campaign.latest_rule_set()
    assert latest
    rules, taken = latest.rules, {one.name for one in latest.rules.patterns}
    if not campaign.settlements.holding().filter(pk=settlement.pk).exists():
        raise Refused(_("That settlement has been undone."))
    if not settlement.conditions:
        raise Refused(_("The answers were not clear enough for that pattern to settle future pairs unseen."))
    if taken.intersection(settlement.kept_as):
        return
    kept = []
    for part in restored(settlement.conditions):
        name = _unused(settlement.name[:_LONGEST_NAME], taken)
        kept.append(KeptPattern.of(name, part, is_same=settlement.verdict == Verdict.MATCH))
        taken.add(name)
    try:
        rules = checked_rules(rules.model_copy(update={"patterns": [*rules.patterns, *kept]}).model_dump())
    except RuleError:
        raise Refused(_("The rules no longer have all the fields of that pattern.")) from None
    add_version(campaign, rules, access.user, f"Kept the pattern of settlement {settlement.pk}")
    settlement.kept_as = [one.name for one in kept]
    settlement.save(update_fields=["kept_as"])


def _unused(name: str, taken: set[str]) -> str:
    return next(one for at in range(1, len(taken) + 2) if (one := name if at == 1 else f"{name} ({at})") not in taken)
