"""The operations that stream whole tables, with every value exactly as it is stored."""

from django.http import StreamingHttpResponse
from ninja import Query, Router
from pydantic import Field

from stewardship.accounts.access import Request
from stewardship.api.access import allowed, exporting, published
from stewardship.api.labels import LabelFilters
from stewardship.api.schemas import Text, filters_checked
from stewardship.entities.exports import crosswalk_export, golden_export
from stewardship.label_io.formats.table import FORMATS
from stewardship.label_io.forms import ExportForm
from stewardship.label_io.selection import ID_COLUMN, SOURCE_COLUMN
from stewardship.web.downloads import exact_download

router = Router(tags=["Exports"])


class LabelExport(LabelFilters):
    format: str = Field("csv", description=f"One of: {', '.join(FORMATS)}.")
    split: str = Field("", description="60/20/20, 70/15/15 or 80/10/10, for a zip of train, validation and test.")
    seed: int | None = Field(None, description="Of the split.")
    id_column: Text = Field(ID_COLUMN, description="For Splink: its `unique_id_column_name`.")
    source_column: Text = Field(SOURCE_COLUMN, description="For Splink: its `source_dataset_column_name`.")


@router.get("/campaigns/{int:campaign_id}/exports/labels")
def export_labels(request: Request, campaign_id: int, wanted: Query[LabelExport]) -> StreamingHttpResponse:
    access, form = allowed(request, campaign_id), filters_checked(ExportForm(wanted.model_dump(mode="json")))
    return form.export(access, exact=True).download()


@router.get("/campaigns/{int:campaign_id}/exports/crosswalk.csv")
def export_crosswalk(request: Request, campaign_id: int) -> StreamingHttpResponse:
    publication, run = published(exporting(request, campaign_id).campaign)
    return exact_download("crosswalk", *crosswalk_export(publication, run, request.user))


@router.get("/campaigns/{int:campaign_id}/exports/golden.csv")
def export_golden_records(request: Request, campaign_id: int) -> StreamingHttpResponse:
    access = exporting(request, campaign_id)
    return exact_download("golden", *golden_export(*published(access.campaign), request.user, access.masked))
