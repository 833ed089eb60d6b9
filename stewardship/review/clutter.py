"""The columns whose differing says nothing about who is who, such as a date of entry. Screens never flag them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from django.core.cache import caches

from matching.autoconfig import hints
from matching.io import find_column
from stewardship.entities.models import crosswalk
from stewardship.runs.models import Publication, Run

_IDENTIFYING = (
    *("birth", "phone", "postcode", "country", "place", "street", "house_number", "flat", "sex", "given", "surname"),
    *("vat_number", "official", "variant"),
)
_PAIRS_SAMPLED, _FEWEST_PAIRS = 200, 10
_TELLS_FROM = 0.25
"""Cohen's kappa: how much of the way from chance to always the records of one entity agree."""
_WORD = re.compile(r"[^\W\d_]{4}|[^\W\d_\x00-\u024f]")


def clutter(publication: Publication, values: Sequence[Mapping[str, str]]) -> set[str]:
    """Those columns of some records that are clutter.

    Of the columns that the rules compare, only dates of entry and change are. For the others the header decides if it
    is plain, else whether merged records agree in the column, else whether it holds words and not codes or numbers.
    """
    run = publication.run
    assert run
    roles, compared, measured = run.rules.columns, set(run.field_columns), _agreement(publication, run)
    named = (roles.key, roles.source, roles.created, roles.updated)
    upkeep = {find_column(run.columns, name) for name in named if name}

    def is_clutter(column: str) -> bool:
        has_words = any(_WORD.search(own[column]) for own in values)
        is_upkeep = column in upkeep or _hints(column, "created", "updated")
        if column in compared:
            return is_upkeep and not has_words
        if is_upkeep:
            return True
        if _hints(column, *_IDENTIFYING) or (hints(column, "name") and hints(column, "second")):
            return False
        if column in measured:
            return measured[column] < _TELLS_FROM
        return not has_words or _hints(column, "key", "source", "date", "event", "category")

    return set(filter(is_clutter, run.columns))


def _hints(column: str, *any_of: str) -> bool:
    return any(hints(column, hint) for hint in any_of)


def _agreement(publication: Publication, run: Run) -> dict[str, float]:
    """For each column that enough merged pairs have, how well they agree in it. It is measured once for a run."""

    def measure() -> dict[str, float]:
        members = crosswalk(publication).select_related("version__load", "version__record__source")
        sample = list(members.filter(partner__isnull=False).order_by("entity_id", "record")[:_PAIRS_SAMPLED])
        partners = members.filter(record__in=[one.partner_id for one in sample])
        values = {one.record_id: run.values_of(one.version) for one in [*sample, *partners]}
        ends = {frozenset([one.record_id, one.partner_id or 0]) for one in sample if one.partner_id in values}
        kappas = {column: _kappa([[values[end][column] for end in pair] for pair in ends]) for column in run.columns}
        return {column: kappa for column, kappa in kappas.items() if kappa is not None}

    when = run.published_at.timestamp() if run.published_at else 0
    return caches["process"].get_or_set(f"column-agreement-{run.pk}-{when}", measure, None) or {}


def _kappa(pairs: Sequence[Sequence[str]]) -> float | None:
    plain = [[re.sub(r"[\W_]+", "", text.casefold()) for text in pair] for pair in pairs]
    filled = [(one, other) for one, other in plain if one and other]
    counts = Counter(text for pair in filled for text in pair)
    if len(filled) < _FEWEST_PAIRS or len(counts) == 1:
        return None
    by_chance = sum((count / counts.total()) ** 2 for count in counts.values())
    return (sum(one == other for one, other in filled) / len(filled) - by_chance) / (1 - by_chance)
