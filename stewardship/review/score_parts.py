"""The parts of a pair's score, as labelled bars whose labels add up to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import floor, log
from typing import Any

from django.utils.translation import gettext, gettext_noop

from matching.model import FULL

_FURTHER = {
    "part..start": gettext_noop("Before any field is read"),
    "part..others": gettext_noop("Other candidates, and the file as a whole"),
    "part..answers": gettext_noop("What answers have taught"),
}
_BLANKS = gettext_noop("Fields that are blank in both")
_HELD = gettext_noop("Too little is known")
_REST = gettext_noop("Everything else")
_LEAST_SHOWN = 0.05


@dataclass(frozen=True)
class Bar:
    """A part in the score, drawn on a line from 0 to 100."""

    label: str
    width: float
    track: float
    kind: str = "for"
    x: float = 0


@dataclass(frozen=True)
class Sum:
    further: list[tuple[str, Bar]]
    """The parts that belong to no field on the screen, each with its title."""
    total: str
    """The score's log odds."""
    score: int


def point_bars(fields: Sequence[str], figures: Mapping[str, Any]) -> dict[str, Bar]:
    """Each field's points under a written rule, out of those that it could have earned."""
    shares = {name: (figures.get(f"part.{name}") or 0, figures.get(f"possible.{name}") or 0) for name in fields}
    scale = 100 / (max(possible for _, possible in shares.values()) or 1)
    label = gettext("%(points).0f of %(possible).0f")
    return {
        name: Bar(
            label % {"points": 100 * part, "possible": 100 * possible},
            round(part * scale, 1),
            round(possible * scale, 1),
        )
        for name, (part, possible) in shares.items()
        if possible
    }


def weighed(shown: Sequence[str], figures: Mapping[str, Any]) -> tuple[dict[str, Bar], Sum]:
    """The match weights of a learned rule: those of the fields `shown`, and all that is left to reach the score."""
    parts = {name: value for name, value in figures.items() if name.startswith("part.") and value is not None}
    fields = {name: parts[f"part.{name}"] for name in shown if f"part.{name}" in parts}
    further = {title: parts[name] for name, title in _FURTHER.items() if name in parts}
    points = min(max(figures["score"], 1), FULL - 1)
    short = log(points / (FULL - points)) - sum(parts.values())
    rest = {_BLANKS: sum(parts.values()) - sum(fields.values()) - sum(further.values())}
    if not further:
        # A score that an earlier release stored has only its fields' parts.
        rest[_REST] = short
    elif figures["thin"] and short < 0:
        rest[_HELD] = short
    further = {gettext(title): weight for title, weight in (further | rest).items() if abs(weight) >= _LEAST_SHOWN}
    tenths = _tenths([*fields.values(), *further.values()])
    strongest = max([10, *map(abs, tenths)])
    bars = [_weight_bar(weight, strongest) for weight in tenths]
    total = Sum(list(zip(further, bars[len(fields) :], strict=True)), _signed(sum(tenths)), figures["score"])
    return dict(zip(fields, bars, strict=False)), total


def _tenths(weights: Sequence[float]) -> list[int]:
    """Round by largest remainder, so that the rounded weights add up to their rounded sum."""
    tenths = [floor(10 * weight) for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda at: tenths[at] - 10 * weights[at])
    for at in by_remainder[: round(10 * sum(weights)) - sum(tenths)]:
        tenths[at] += 1
    return tenths


def _weight_bar(tenths: int, strongest: int) -> Bar:
    """Drawn from the middle: to the right for a match, to the left against one."""
    width = round(50 * abs(tenths) / strongest, 1)
    return Bar(_signed(tenths), width, 100, *(("against", 50 - width) if tenths < 0 else ("for", 50)))


def _signed(tenths: int) -> str:
    return f"{tenths / 10:+.1f}".replace("-", "\N{MINUS SIGN}") if tenths else "0.0"
