"""Why a pair is in doubt, in sentences."""

from collections.abc import Callable, Sequence

from django.utils.translation import gettext, gettext_lazy

from matching.cluster import FITS_TWO, KEPT_APART, TOO_LARGE
from stewardship.review.side_by_side import Row
from stewardship.runs.models import Pair

_AGREEMENTS = ("different", "similar", "same")
_FINDINGS = {
    ("same",): gettext_lazy("They agree in %(same)s."),
    ("similar",): gettext_lazy("They differ a little in %(similar)s."),
    ("different",): gettext_lazy("They differ in %(different)s."),
    ("similar", "same"): gettext_lazy("They differ a little in %(similar)s, but agree in %(same)s."),
    ("different", "same"): gettext_lazy("They differ in %(different)s, but agree in %(same)s."),
    ("different", "similar"): gettext_lazy("They differ in %(different)s, and a little in %(similar)s."),
    _AGREEMENTS: gettext_lazy("They differ in %(different)s, and a little in %(similar)s, but agree in %(same)s."),
    (): gettext_lazy("No column has a value in both."),
}
_HELD = {
    FITS_TWO: gettext_lazy("They would merge, but one of them fits another entity as well."),
    KEPT_APART: gettext_lazy(
        "They would merge, but a veto, an earlier answer or the one-to-one limit keeps their entities apart."
    ),
    TOO_LARGE: gettext_lazy(
        "They would merge, but their group would be too large, or its records too unlike, to merge unasked."
    ),
}
_AGAINST_FROM = -0.5
"""The log odds from which a field is said to speak against a match."""


def findings(rows: Sequence[Row], title_of: Callable[[str], str]) -> str:
    """What differs and what agrees. It has nothing of the rules' opinion."""
    titles = {kind: [title_of(row.name) for row in rows if row.agreement == kind] for kind in _AGREEMENTS}
    lists = {kind: _listed(some) for kind, some in titles.items() if some}
    return _FINDINGS[tuple(lists)] % lists


def why_unmerged(pair: Pair, rows: Sequence[Row], title_of: Callable[[str], str]) -> str:
    """What kept the rules from merging the pair, where `findings` do not say it already."""
    if pair.held:
        weak_chain = gettext("They would merge, but the other records of their entities are not alike enough.")
        return str(_HELD.get(pair.held, weak_chain))
    figures = pair.figures
    weights = {row.name: figures.get(f"part.{row.name}") or 0 for row in rows if row.differs}
    if weights and weights[worst := min(weights, key=weights.__getitem__)] <= _AGAINST_FROM:
        return gettext("The difference in %(field)s counts most against a match.") % {"field": title_of(worst)}
    return gettext("Too little is known to merge them unasked.") if pair.thin else ""


def _listed(titles: Sequence[str]) -> str:
    *first, last = titles
    return gettext("%(some)s and %(last)s") % {"some": ", ".join(first), "last": last} if first else last
