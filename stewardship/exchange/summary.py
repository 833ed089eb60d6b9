"""A report as it is stored, and as the page and the API show it."""

from typing import Self

from pydantic import BaseModel, Field

from stewardship.exchange.checking import Report
from stewardship.exchange.finding import NamedSource
from stewardship.exchange.models import Import

_PROBLEMS_KEPT, _SOURCES_KEPT = 500, 50


class LeftOut(BaseModel):
    place: str
    text: str


class Summary(BaseModel):
    """What importing a file would do or, once it is imported, did."""

    new: int
    replaced: int
    unchanged: int = Field(description="Answers that a label, or another row, already gives.")
    blank: int = Field(description="Pairs without an answer.")
    left_out: int
    problems: list[LeftOut] = Field(description=f"Why rows are left out, for the first {_PROBLEMS_KEPT}.")
    notes: list[str]
    sources: list[NamedSource] = Field(description="As the file calls them. An `unknown` one needs your choice.")
    sample: str | None = Field(description="The audit sample that comes into force with it.")
    token: str = Field(description="Send it to confirm this report.")

    @classmethod
    def of(cls, report: Report) -> Self:
        return cls(
            **{name: getattr(report, name) for name in ("new", "unchanged", "blank", "notes", "token")},
            replaced=len(report.superseded),
            left_out=len(report.problems),
            problems=[LeftOut(place=one.place, text=one.text) for one in report.problems[:_PROBLEMS_KEPT]],
            sources=sorted(report.sources, key=lambda one: (one.how == "named", -one.records))[:_SOURCES_KEPT],
            sample=str(report.design) if report.design else None,
        )

    @property
    def labels(self) -> int:
        return self.new + self.replaced


def summary_of(upload: Import) -> Summary | None:
    return Summary.model_validate(upload.report) if upload.report else None
