"""Template filters that show shares, scores and thresholds as percentages."""

from django import template

from matching.model import FULL

register = template.Library()


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    """A share as a percentage. It never rounds up to 100%, which would claim a certainty that is not there."""
    if share is None:
        return "–"
    return f"{min(100 * share, 100 if share >= 1 else 100 - 10**-decimals):.{decimals}f}%"


@register.filter
def score(points: int | None) -> str:
    """A score as a percentage, rounded down so that one just below a threshold never reads as the threshold."""
    return "–" if points is None else f"{points * 1000 // FULL / 10:g}%"


@register.filter
def threshold(share: float) -> str:
    """A threshold as a percentage, like the scores beside it, with every decimal that it has."""
    return f"{round(100 * share, 2):g}%"
