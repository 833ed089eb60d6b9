"""Write any number of labels in short transactions, to take effect in one.

The labels, decisions and log entries of a batch are stored beside those that hold, where the models' managers hide
them. One update of the `Batch` row then shows them all. Stewards go on answering meanwhile, so that last transaction
looks again at the pairs that they have touched. A campaign writes one batch at a time.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from time import sleep
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from stewardship.audit.models import Entry, Event
from stewardship.campaigns.models import Campaign
from stewardship.jobs.scheduler import queue_locked
from stewardship.labels.decisions import (
    Changes,
    Refused,
    labels_of,
    newest_decision,
    refuse_contradictions,
    request_applying,
    write,
)
from stewardship.labels.implications import Ends
from stewardship.labels.models import Action, Batch, Decision, Label
from stewardship.storage.rows import (
    Guard,
    change_in_batches,
    fits_one_transaction,
    narrowed,
    short_transaction,
    unguarded,
    write_batches,
)

_COST_OF_A_CHANGE = 10
"""In the plain rows that `write_batches` counts. A change is up to four rows, which the ORM writes."""


@dataclass
class Work(ABC):
    """What a batch is to do."""

    action: Action
    """Not yet saved."""

    @abstractmethod
    def plan(self) -> Changes:
        """The changes to make, which must agree with each other and the other labels.

        It runs outside any transaction.
        """

    @abstractmethod
    def revise(self, pairs: set[Ends]) -> Changes:
        """What to do instead about the pairs that have been decided since the plan. It may raise `Refused`."""

    def write_beside(self, guard: Guard) -> None:  # noqa: B027
        """Write other rows that stay unseen until the batch holds."""

    def finish(self) -> None:  # noqa: B027
        """Do any last work, in the transaction in which the batch takes effect."""


@dataclass
class _Plan:
    changes: Changes
    after_decision: int
    after_action: int
    """With `after_decision`, the campaign's latest before the labels were read."""
    restored: dict[int, list[Ends]] = field(default_factory=dict)
    """By earlier action, the pairs that get its labels back."""


def needs_a_batch(changes: int) -> bool:
    return not fits_one_transaction(changes * _COST_OF_A_CHANGE)


def write_batch(work: Work, guard: Guard = unguarded) -> None:
    """Write a batch so that all of it takes effect or none does. Call it outside any transaction."""
    batch, plan = _begin(work, guard)

    def still_ours() -> None:
        guard()
        batch.campaign.lock()
        if not Batch.objects.filter(pk=batch.pk).exclude(leased_until=None).update(leased_until=_end_of_lease()):
            raise Refused("Nothing was changed, because the work was held up for too long. Try again.")

    try:
        for some in write_batches(plan.changes.items(), _COST_OF_A_CHANGE):
            with short_transaction(still_ours):
                write(work.action, dict(some), batch)
        work.write_beside(still_ours)
        # The serial queue's lock comes before the campaign's everywhere, and `finish` may start a job.
        with queue_locked(batch.campaign.serial_queue):
            still_ours()
            _take_effect(work, batch, plan)
    finally:
        Batch.objects.filter(pk=batch.pk).update(leased_until=None)
        tidy_batches(batch.campaign)


def tidy_batches(campaign: Campaign | None = None) -> None:
    """Give up the batches whose writers have died, and clear away what they and the finished ones left behind."""
    batches = (campaign.batches if campaign else Batch.objects).filter(is_tidy=False)
    for batch in batches.exclude(leased_until__gte=timezone.now()).order_by("pk"):
        batches.filter(pk=batch.pk, leased_until__lt=timezone.now()).update(leased_until=None)
        # Read again, since a late writer may have renewed its lease, or finished.
        for ended in batches.filter(pk=batch.pk, leased_until=None):
            _tidy(ended)


def _begin(work: Work, guard: Guard) -> tuple[Batch, _Plan]:
    """Plan a batch and take its lease. Planning can outlast a lease, so it comes first and may be repeated."""
    action, campaign = work.action, work.action.campaign
    action.at = timezone.now()
    while True:
        after_action = campaign.actions.order_by("pk").values_list("pk", flat=True).last() or 0
        tidy_batches(campaign)
        if campaign.batches.filter(is_tidy=False).exists():
            sleep(0.2)
            continue
        after_decision = newest_decision(campaign)
        plan = _Plan(work.plan(), after_decision, after_action)
        for pair, change in plan.changes.items():
            if change.standing and change.standing is not change.decision:
                plan.restored.setdefault(change.standing.action_id, []).append(pair)
        with transaction.atomic():
            guard()
            campaign.lock()
            if not campaign.batches.filter(pk__gt=after_action).exists():
                action.save()
                begun = {"after_decision": newest_decision(campaign), "leased_until": _end_of_lease()}
                return campaign.batches.create(action=action, **begun), plan


def _take_effect(work: Work, batch: Batch, plan: _Plan) -> None:
    """Show the batch's labels. Only the pairs that were decided since the plan need checking again."""
    touched = _touched(batch.campaign, plan)
    _withdraw(batch, {pair: plan.changes[pair] for pair in touched if pair in plan.changes})
    revised = work.revise(touched)
    Batch.objects.filter(pk=batch.pk).update(holds=True, leased_until=None)
    write(work.action, revised)
    refuse_contradictions(labels_of(touched))
    work.finish()
    request_applying(batch.campaign_id)


def _touched(campaign: Campaign, plan: _Plan) -> set[Ends]:
    decided = Decision.made.filter(campaign=campaign, pk__gt=plan.after_decision).values_list("left", "right")
    # Undoing an action whose labels are all superseded makes no decision, yet they must not come back.
    undone = campaign.actions.filter(pk__gt=plan.after_action).values_list("undoes", flat=True)
    lapsed = {pair for action in undone if action for pair in plan.restored.get(action, [])}
    return lapsed | {(left, right) for left, right in decided if right}


def _withdraw(batch: Batch, changes: Changes) -> None:
    """Take some of the stored changes out of a batch."""
    lefts = {left for left, _ in changes}

    def of_these_pairs(rows: QuerySet[Any]) -> Sequence[QuerySet[Any]]:
        found = (row for some in narrowed(rows, "left", lefts) for row in some.values_list("pk", "left", "right"))
        return narrowed(rows, "pk", [pk for pk, left, right in found if (left, right) in changes])

    for labels in of_these_pairs(Label.stored.filter(batch=batch)):
        labels.filter(is_arriving=True).delete()
        labels.update(batch=None)
    for entries in of_these_pairs(_entries(batch)):
        entries.delete()
    for decisions in narrowed(Decision.stored.all(), "pk", [one.decision.pk for one in changes.values()]):
        decisions.delete()


def _tidy(batch: Batch) -> None:
    """Delete what an ended batch left hidden. No reader can tell, and it is safe to repeat."""
    marked, lock = Label.stored.filter(batch=batch), batch.campaign.lock
    change_in_batches(marked.exclude(is_arriving=batch.holds), QuerySet.delete, lock)
    change_in_batches(marked, lambda labels: labels.update(batch=None, is_arriving=False), lock)
    if batch.holds:
        Batch.objects.filter(pk=batch.pk).update(is_tidy=True)
    else:
        change_in_batches(_entries(batch), QuerySet.delete, lock)
        change_in_batches(Decision.stored.filter(action=batch.pk), QuerySet.delete, lock, _COST_OF_A_CHANGE)
        Action.objects.filter(pk=batch.pk).delete()


def _entries(batch: Batch) -> QuerySet[Entry]:
    return Entry.objects.filter(campaign_id=batch.campaign_id, event=Event.DECISION, batch=batch.pk)


def _end_of_lease() -> datetime:
    return timezone.now() + timedelta(seconds=settings.STEP_STALE_SECONDS)
