"""The geometry of the charts, in percent of their size, so that they fit any screen without shrinking their text."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

_THINNEST = 1
"""Anything that is there at all can be seen."""
_TOP, _BOTTOM, _LEFT, _RIGHT = 10, 90, 3, 97


def share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def percent(rate: float | None) -> str:
    """It is 0% only for none, and 100% only for all."""
    if rate is None:
        return "–"
    return f"{rate:.0%}" if rate in (0, 1) else "<0.1%" if rate < 0.0005 else f"{min(rate, 0.999):.1%}"


def segments(counts: Sequence[int], whole: int) -> list[tuple[int, float, float]]:
    """The place, start and width of each count that a stacked bar shows."""
    widths = [max(100 * count / whole, _THINNEST) if count else 0 for count in counts]
    scale = min(1, 100 / (sum(widths) or 1))
    return [(at, round(sum(widths[:at]) * scale, 2), round(one * scale, 2)) for at, one in enumerate(widths) if one]


@dataclass(frozen=True)
class Line:
    points: list[tuple[int, float, float]]
    """Each known value's place, and where it is drawn."""
    ticks: list[tuple[float, str]]


def line(values: Sequence[float | None], *, is_share: bool) -> Line:
    """A line through the values that are known, on a round scale that just holds them."""
    known = {at: 100 * value if is_share else value for at, value in enumerate(values) if value is not None}
    least, most = min(known.values()), max(known.values())
    step: int = 10 ** floor(log10(max(most - least, 1 if is_share else most / 100, 1)))
    high = ceil(round(most / step, 6)) * step
    low = max(min(floor(round(least / step, 6)) * step, high - step), 0)
    high = max(high, low + step)

    def up(value: float) -> float:
        return round(_BOTTOM - (value - low) / (high - low) * (_BOTTOM - _TOP), 1)

    gap = (_RIGHT - _LEFT) / max(len(values) - 1, 1)
    points = [(at, round(_LEFT + at * gap, 1), up(value)) for at, value in known.items()]
    return Line(points, [(up(end), f"{end:,}{'%' * is_share}") for end in (high, low)])
