"""The operations that give the report on the data, as figures and as a file."""

from datetime import datetime
from typing import Literal

from django.http import StreamingHttpResponse
from ninja import Router
from pydantic import BaseModel, Field

from stewardship.accounts.access import Request
from stewardship.api.access import allowed, published
from stewardship.report.reports import campaign_report, report_download
from stewardship.review.queue import backlog

router = Router(tags=["Report"])


class CountedFigure(BaseModel):
    show: str = Field(description="With the next three, the filter that lists its entities.")
    source: str
    other_source: str
    column: str
    title: str
    unit: Literal["records", "entities"]
    count: int


class TrendPoint(BaseModel):
    title: str
    at: datetime
    records: int
    entities: int
    filled: float | None = Field(description="The share of the golden records' cells that are filled.")
    valid: float | None = Field(description="The share of their checked values that are valid.")


class DataReport(BaseModel):
    figures: list[CountedFigure]
    waiting: dict[str, int] = Field(description="The tasks that wait, by queue.")
    trend: list[TrendPoint] = Field(description="The last loads, the oldest first.")


@router.get("/campaigns/{int:campaign_id}/report", response=DataReport)
def get_report(request: Request, campaign_id: int) -> object:
    """Count duplicates, overlap, sizes, completeness and validity, as they stand after all applied decisions."""
    publication, _ = published(allowed(request, campaign_id).campaign)
    report = campaign_report(publication, waiting := backlog(publication))
    return {"figures": report.figures.to_dicts(), "waiting": waiting, "trend": [vars(one) for one in report.trend]}


@router.get("/campaigns/{int:campaign_id}/exports/report.html")
def export_report(request: Request, campaign_id: int) -> StreamingHttpResponse:
    """The report as one page that needs no other file, and holds no record's values."""
    return report_download(published(allowed(request, campaign_id).campaign)[0], request.user)
