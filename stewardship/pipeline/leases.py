"""Leases, which let one writer at a time add a campaign's next generation.

The writer is a run, or else a worker that applies decisions. Each first removes what an unfinished writer has left.
"""

from dataclasses import dataclass
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from stewardship.entities.writer import roll_back_entities
from stewardship.relations.models import Suggestion
from stewardship.runs.models import Pair, Publication, Run
from stewardship.storage.rows import Guard


class Overtaken(Exception):
    """Another writer has the next generation, or has published it."""


@dataclass(frozen=True)
class Lease:
    """The right to apply decisions. It lapses unless it is used, and a run takes it away."""

    publication: Publication

    @classmethod
    def take(cls, seen: Publication) -> "Lease":
        """Take the lease. Raises `Overtaken` if the results have moved on from those seen, or are being written."""
        with transaction.atomic():
            publication = Publication.locked(seen.campaign)
            has_moved = (publication.generation, publication.last_decision) != (seen.generation, seen.last_decision)
            if has_moved or publication.is_being_written:
                raise Overtaken
            has_leftovers = publication.is_half_written
            publication.incoming, publication.lease, publication.renewed_at = None, uuid4(), timezone.now()
            publication.save()
        lease = cls(publication)
        if has_leftovers:
            _roll_back(publication, lease.guard)
        return lease

    def guard(self) -> None:
        """Renew the lease, or raise if it is lost. Inside a transaction, it is held until the commit."""
        self._update(renewed_at=timezone.now() if self.publication.lease else None)

    def publish(self, *, keeping: bool = True) -> None:
        """Move the pointer to the next generation.

        Unless `keeping` the lease, it then keeps no other writer out, and is lost as soon as one comes.
        """
        name, generation = self.publication.lease if keeping else None, self.publication.generation + 1
        self._update(generation=generation, lease=name, renewed_at=timezone.now() if keeping else None)
        self.publication.generation, self.publication.lease = generation, name

    def release(self, last_decision: int) -> None:
        """Give up the lease, and record the decisions as applied.

        Until then they count as outstanding, so that after a crash another worker finishes their follow-ups.
        """
        self._update(last_decision=last_decision, lease=None, renewed_at=None)

    def _update(self, **changes: object) -> None:
        ours = {"lease": self.publication.lease, "generation": self.publication.generation, "incoming": None}
        if not Publication.objects.filter(pk=self.publication.pk, **ours).update(**changes):
            raise Overtaken


def take_for_run(run: Run, guard: Guard) -> Publication:
    """Make a run the writer, ending any lease. It need not wait, since it applies later decisions afterwards."""
    with transaction.atomic():
        guard()
        publication = Publication.locked(run.campaign)
        has_leftovers = publication.is_half_written
        publication.incoming, publication.lease, publication.renewed_at = run, None, None
        publication.save()
    if has_leftovers:
        _roll_back(publication, guard)
    return publication


def _roll_back(publication: Publication, guard: Guard) -> None:
    roll_back_entities(publication, guard)
    Pair.objects.filter(campaign=publication.campaign_id).roll_back(publication.generation, guard)
    Suggestion.objects.filter(campaign=publication.campaign_id).roll_back(publication.generation, guard)
