"""The report's counts as they stand now: the stored ones, corrected for the few entities that have changed since."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import polars as pl
from django.utils.translation import gettext

from matching.report import Counts, Figure, Outline, count_figures
from stewardship.jobs.broker import send
from stewardship.labels.decisions import Refused
from stewardship.report.facts import changes, facts_at, has_facts, of_entities, read_facts
from stewardship.report.models import Tally
from stewardship.report.tallies import CATCH_UP
from stewardship.runs.models import Publication, Run

MOST_CHANGES = 4_000
"""With more changed golden rows than this, a page waits for a worker to count them."""


class NotReady(Refused):
    """A worker has yet to count the published results."""

    def __str__(self) -> str:
        return gettext("The report is being counted. Try again in a moment.")


@dataclass(frozen=True)
class Standing:
    outline: Outline
    counts: Counts
    _stored: pl.DataFrame | None = None
    _changed: frozenset[str] = frozenset()
    """The ids of the entities whose stored facts no longer hold."""
    _fresh: pl.DataFrame | None = None
    """The facts of what has become of those."""

    def selected(self, figure: Figure) -> pl.DataFrame:
        """The `record`, `entity_id` and `size` of each record that a figure counts."""
        condition, parts = (
            figure.condition(self.outline),
            [one for one in (self._stored, self._fresh) if one is not None],
        )
        old, *new = (part.lazy().filter(condition).select("record", "entity_id", "size").collect() for part in parts)
        return pl.concat([old.filter(~of_entities(old, self._changed)), *new])


def standing(publication: Publication, *, with_records: bool = False) -> Standing:
    """Raises `NotReady`, or a `StorageError`. Only one `with_records` can say which records a figure counts."""
    run, tally = publication.run, Tally.objects.filter(run=publication.run_id or 0).first()
    if run is None or tally is None:
        raise NotReady
    if tally.generation >= publication.generation and not with_records:
        return Standing(tally.outline, tally.counts)
    return _corrected(run, run.published_at, tally.generation, max(tally.generation, publication.generation))


@lru_cache(maxsize=2)
def _corrected(run: Run, published_at: object, counted_at: int, generation: int) -> Standing:
    tally, (stored, stored_at) = Tally.objects.get(run=run), _read(run, published_at, counted_at)
    rows = list(changes(run.campaign_id, *sorted((stored_at, generation)))[: MOST_CHANGES + 1])
    if len(rows) > MOST_CHANGES:
        raise NotReady
    # The file is written before the counts, so for a moment, or after a restore, it can be of another generation.
    counts = Counter(tally.counts if tally.generation == stored_at else count_figures(stored, tally.outline))
    if not (changed := frozenset(rows)):
        return Standing(tally.outline, dict(counts), stored)
    ended = stored.filter(of_entities(stored, changed))
    fresh = facts_at(run, generation, tally.outline, ended, changed)
    counts.subtract(count_figures(ended, tally.outline))
    counts.update(count_figures(fresh, tally.outline))
    return Standing(tally.outline, dict(counts), stored, changed, fresh)


@lru_cache(maxsize=2)
def _read(run: Run, published_at: object, counted_at: int) -> tuple[pl.DataFrame, int]:
    """The last two only serve as part of the cache's key."""
    if not has_facts(run):
        send(CATCH_UP, run.campaign_id)
        raise NotReady
    return read_facts(run)
