"""The report's figures. Each is one condition on the facts, which both counts its records and selects them."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Literal
from urllib.parse import urlencode

import polars as pl

from matching.core import InputError, not_among
from matching.report.facts import Outline
from matching.report.states import BLANK, INVALID, VALID

Counts = dict[str, int]
"""Each figure's count, by its `key`."""
SIZES = {"1": (1, 1), "2": (2, 2), "3": (3, 3), "4": (4, 4), "5-9": (5, 9), "10-49": (10, 49), "50-up": (50, 2**32 - 1)}
_STATES = {"filled": (INVALID, VALID), "blank": (BLANK, BLANK), "valid": (VALID, VALID), "invalid": (INVALID, INVALID)}
_ALL = pl.col("size") > 0


@dataclass(frozen=True)
class Kind:
    unit: Literal["records", "entities"]
    title: str
    """What is counted, with a place for each of the figure's names."""
    condition: Callable[..., pl.Expr]
    """It takes the place in the outline of each name."""
    names: tuple[str, ...] = ()


def size_title(name: str) -> str:
    return name.replace("-up", " or more").replace("-", " to ") + (" record" if name == "1" else " records")


def _has(source: int) -> pl.Expr:
    return (pl.col("sources") & (1 << source)) != 0


def _size(name: str) -> Kind:
    return Kind("entities", f"Entities of {size_title(name)}", lambda: pl.col("size").is_between(*SIZES[name]))


def _state(name: str, *, golden: bool) -> Kind:
    def condition(column: int) -> pl.Expr:
        return pl.col(f"{'after' if golden else 'before'} {column}").is_between(*_STATES[name])

    title = f"{'Golden records' if golden else 'Records'} whose {{column}} is {name}"
    return Kind("entities" if golden else "records", title, condition, ("column",))


KINDS = {
    "records": Kind("records", "All records", lambda: _ALL),
    "entities": Kind("entities", "All entities", lambda: _ALL),
    "duplicates": Kind("records", "Duplicates: each entity's records but one", lambda: ~pl.col("is_survivor")),
    "source": Kind("records", "Records of {source}", lambda source: pl.col("source") == source, ("source",)),
    "repeats": Kind(
        "records",
        "Records of {source} that repeat another of its records",
        lambda source: (pl.col("source") == source) & pl.col("is_repeat"),
        ("source",),
    ),
    "shared": Kind(
        "entities",
        "Entities in {source} and in another source",
        lambda source: _has(source) & (pl.col("sources") != 1 << source),
        ("source",),
    ),
    "only": Kind("entities", "Entities only in {source}", lambda source: pl.col("sources") == 1 << source, ("source",)),
    "overlap": Kind(
        "entities",
        "Entities in both {source} and {other_source}",
        lambda source, other_source: _has(source) & _has(other_source),
        ("source", "other_source"),
    ),
    **{f"size-{name}": _size(name) for name in SIZES},
    **{name: _state(name, golden=False) for name in _STATES},
    **{f"golden-{name}": _state(name, golden=True) for name in _STATES},
}


@dataclass(frozen=True)
class Figure:
    """One number of the report: a kind, and the names that it needs."""

    show: str
    source: str = ""
    other_source: str = ""
    column: str = ""

    @property
    def kind(self) -> Kind:
        if self.show not in KINDS:
            raise InputError(f"show: {not_among(self.show, list(KINDS))}")
        return KINDS[self.show]

    @property
    def query(self) -> dict[str, str]:
        """The filter that lists its entities in the application."""
        return {"show": self.show} | {name: getattr(self, name) for name in self.kind.names}

    @property
    def key(self) -> str:
        return urlencode(self.query)

    def title(self, column_title: Callable[[str], str] = str) -> str:
        return self.kind.title.format_map(asdict(self) | {"column": column_title(self.column)})

    def condition(self, outline: Outline) -> pl.Expr:
        """Which rows of the facts it counts. An entity is counted by its survivor."""
        places = {}
        for name in self.kind.names:
            known = outline.columns if name == "column" else outline.sources
            if getattr(self, name) not in known:
                raise InputError(f"{name}: {not_among(getattr(self, name), known)}")
            places[name] = known.index(getattr(self, name))
        condition = self.kind.condition(**places)
        return condition & pl.col("is_survivor") if self.kind.unit == "entities" else condition


def figures_of(outline: Outline) -> Iterator[Figure]:
    for show, kind in KINDS.items():
        if kind.names == ("column",):
            columns = outline.checked if show.endswith("valid") else outline.columns
            yield from (Figure(show, column=column) for column in columns)
        else:
            yield from (Figure(show, *sources) for sources in combinations(outline.sources, len(kind.names)))


def count_figures(facts: pl.DataFrame, outline: Outline) -> Counts:
    """Count every figure. The counts of different entities add up."""
    figures = list(figures_of(outline))
    sums = facts.select(figure.condition(outline).sum().alias(str(at)) for at, figure in enumerate(figures))
    return {figure.key: count for figure, count in zip(figures, sums.row(0), strict=True)}
