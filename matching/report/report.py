"""A report, as figures and as HTML."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from functools import cache
from importlib.resources import files
from itertools import combinations
from typing import TYPE_CHECKING

import polars as pl

from matching.core import InputError
from matching.report import charts
from matching.report.facts import Outline
from matching.report.figures import SIZES, Counts, Figure, figures_of, size_title

if TYPE_CHECKING:
    from jinja2 import Environment

_STYLES = ("templates/page.css", "static/report.css")


@dataclass(frozen=True)
class Waiting:
    """Some of what is left for stewards."""

    title: str
    count: int
    address: str = ""


@dataclass(frozen=True)
class Point:
    """How the data stood after one load."""

    title: str
    at: datetime
    records: int
    entities: int
    filled: float | None = None
    """The share of the golden records' cells that are filled, where it is known."""
    valid: float | None = None
    """The share of their checked values that are valid."""
    address: str = ""

    @property
    def duplicates(self) -> float | None:
        """As a share of the records."""
        return charts.share(self.records - self.entities, self.records)


@dataclass(frozen=True)
class Report:
    """Counts of a run's records and entities. It holds the names of sources and columns, and no record's values."""

    title: str
    made_at: datetime
    outline: Outline
    counts: Counts
    waiting: Sequence[Waiting]
    """The pairs to review come first."""
    answered: Waiting | None = None
    trend: Sequence[Point] = ()
    column_titles: Mapping[str, str] = field(default_factory=dict)

    def count(self, show: str, source: str = "", other_source: str = "", column: str = "") -> int:
        """One figure, such as `count("blank", column="phone")`."""
        for figure in (Figure(show, source, other_source, column), Figure(show, other_source, source, column)):
            if figure.key in self.counts:
                return self.counts[figure.key]
        raise InputError(f"The report has no figure for {Figure(show, source, other_source, column).key}.")

    @property
    def figures(self) -> pl.DataFrame:
        """Every figure: `show`, `source`, `other_source`, `column`, `title`, `unit` and `count`."""
        return pl.DataFrame(
            asdict(one) | {"title": one.title(self.title_of), "unit": one.kind.unit, "count": self.counts[one.key]}
            for one in figures_of(self.outline)
        )

    @property
    def filled(self) -> float | None:
        """The share of the golden records' cells that are filled."""
        filled = sum(self.count("golden-filled", column=name) for name in self.outline.columns)
        return charts.share(filled, self.count("entities") * len(self.outline.columns))

    @property
    def valid(self) -> float | None:
        """The share of the golden records' checked values that are valid."""
        valid, filled = (
            sum(self.count(show, column=name) for name in self.outline.checked)
            for show in ("golden-valid", "golden-filled")
        )
        return charts.share(valid, filled)

    @property
    def overlaps(self) -> list[tuple[str, str]]:
        """The pairs of sources that have an entity in common, those with most first."""
        counts = {pair: self.count("overlap", *pair) for pair in combinations(self.outline.sources, 2)}
        return sorted(filter(counts.get, counts), key=lambda pair: -counts[pair])

    def entities_in(self, source: str) -> int:
        return self.count("only", source) + self.count("shared", source)

    def title_of(self, column: str) -> str:
        return self.column_titles.get(column) or column

    def html(self) -> str:
        """One page that needs no other file."""
        styles = (files(__package__).joinpath(*path.split("/")).read_text("utf-8") for path in _STYLES)
        return self._rendered("page.html", None, styles="".join(styles))

    def sections(self, address_of: Callable[[Figure], str]) -> str:
        """The same for a page of the application, with each figure as a link."""
        return self._rendered("sections.html", address_of)

    def _rendered(self, template: str, address_of: Callable[[Figure], str] | None, **more: object) -> str:
        return _templates().get_template(template).render(report=self, address_of=address_of, **more)


@cache
def _templates() -> "Environment":
    # Imported here, so that a run that wants no report does not wait for it.
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(number="{:,}".format, percent=charts.percent)
    templates.globals.update(Figure=Figure, charts=charts, sizes={name: size_title(name) for name in SIZES})
    return templates
