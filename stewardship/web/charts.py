"""The geometry of the charts, which templates draw as SVG."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import log10

from matching.evaluation import Interval
from matching.model import Thresholds

WIDTH, HEIGHT = 720, 200
"""The size of the plot, without its axes."""


@dataclass(frozen=True)
class Tick:
    at: float
    label: str


@dataclass(frozen=True)
class Line:
    name: str
    points: list[tuple[float, float]]

    @property
    def path(self) -> str:
        return " ".join(f"{x},{y}" for x, y in self.points)


@dataclass(frozen=True)
class Bar:
    x: float
    y: float
    width: float
    height: float
    band: str
    title: str


@dataclass(frozen=True)
class Chart:
    across: list[Tick]
    up: list[Tick]
    marks: list[Tick]
    lines: Sequence[Line] = ()
    bars: Sequence[Bar] = ()
    areas: Sequence[Line] = ()
    """The outline of each line's interval."""


def rate_chart(series: Mapping[str, Iterable[tuple[float, float | None]]], merge: float) -> Chart:
    """A chart of rates from 0 to 1, against thresholds from 0.5 up."""
    lowest = min(0.5, merge)
    lines = [
        Line(name, [(_across(at, lowest), _up(rate)) for at, rate in rates if rate is not None])
        for name, rates in series.items()
    ]
    up = [Tick(_up(quarter / 4), f"{25 * quarter}%") for quarter in range(5)]
    return Chart(_score_ticks(lowest), up, [Tick(_across(merge, lowest), "merge")], lines=lines)


def interval_chart(series: Mapping[str, Iterable[tuple[float, Interval | None]]], merge: float) -> Chart:
    """As `rate_chart`, with each rate's interval around it."""
    known, lowest = {name: [(at, one) for at, one in rates if one] for name, rates in series.items()}, min(0.5, merge)
    chart = rate_chart({name: [(at, one.value) for at, one in rates] for name, rates in known.items()}, merge)
    outlines = {
        name: [(at, one.high) for at, one in rates] + [(at, one.low) for at, one in reversed(rates)]
        for name, rates in known.items()
    }
    areas = [Line(name, [(_across(at, lowest), _up(end)) for at, end in ends]) for name, ends in outlines.items()]
    return replace(chart, areas=areas)


def score_histogram(counts: Sequence[int], thresholds: Thresholds) -> Chart:
    """A histogram of scores, on a logarithmic scale because the few pairs near the thresholds matter most."""
    lowest = int(min(thresholds.floor, thresholds.review) * 10) / 10
    decades = len(str(max(counts)))
    width = WIDTH / (len(counts) * (1 - lowest))

    def share(count: float) -> float:
        return (log10(count) + 0.3) / (decades + 0.3)

    bars = []
    for at, count in enumerate(counts):
        start, middle = at / len(counts), (at + 0.5) / len(counts)
        band = "merge" if middle >= thresholds.merge else "review" if middle >= thresholds.review else "distinct"
        if count:
            top, title = _up(share(count)), f"{count:,} pairs from {start:.0%}"
            bars.append(Bar(_across(start, lowest), top, round(width * 0.88, 1), round(HEIGHT - top, 1), band, title))
    up = [Tick(_up(share(10**power)), f"{10**power:,}") for power in range(decades + 1)]
    marks = [Tick(_across(getattr(thresholds, name), lowest), name) for name in ("review", "merge")]
    return Chart(_score_ticks(lowest), up, marks, bars=bars)


def count_chart(name: str, points: Sequence[Sequence[int]]) -> Chart:
    """A line chart of one count against another that only grows."""
    start = points[0][0]
    span, top = _round_up(points[-1][0] - start), _round_up(max(count for _, count in points))
    line = Line(name, [(round((at - start) / span * WIDTH, 1), _up(count / top)) for at, count in points])
    across = [Tick(WIDTH * fifth / 5, f"{start + span * fifth // 5:,}") for fifth in range(6)]
    return Chart(across, [Tick(_up(fifth / 5), f"{top * fifth // 5:,}") for fifth in range(6)], [], lines=[line])


def _round_up(count: int) -> int:
    """Round up to a number whose fifths are round."""
    step = max(5, 10 ** (len(str(count)) - 1) // 2)
    return int(max(-(-count // step), 1) * step)


def _score_ticks(lowest: float) -> list[Tick]:
    return [Tick(_across(tenth / 10, lowest), f"{10 * tenth}%") for tenth in range(11) if tenth / 10 >= lowest]


def _across(score: float, lowest: float) -> float:
    return round((score - lowest) / (1 - lowest) * WIDTH, 1)


def _up(share: float) -> float:
    return round((1 - share) * HEIGHT, 1)
