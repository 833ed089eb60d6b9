"""The operations that import a file of labels. A worker checks it, and imports it once its report is confirmed."""

from typing import Self

from django.shortcuts import get_object_or_404
from ninja import File, Form, Router, Status, UploadedFile
from pydantic import BaseModel, Field

from stewardship.accounts.access import Request
from stewardship.api.access import allowed
from stewardship.api.schemas import Sent, Text
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Role
from stewardship.jobs.models import State
from stewardship.label_io import models, uploads
from stewardship.label_io.checks import Options, Summary, summary_of
from stewardship.web.uploads import check_upload

router = Router(tags=["Imports of labels"])


class NewImport(BaseModel):
    replace: bool = Field(False, description="Answers supersede labels that say the opposite.")
    despite_changes: bool = Field(False, description="Also take answers that were given to other values.")


class ImportOptions(NewImport, Sent):
    sources: dict[Text, Text] = Field({}, description="For sources as the file calls them, the campaign's.")


class Confirmation(Sent):
    token: Text = Field(description="The report's.")


class Import(BaseModel):
    id: int
    file_name: str
    state: State = Field(description="Of the latest check or import.")
    error: str = Field(description="Why the file cannot be read, or was not imported.")
    report: Summary | None
    action: int | None = Field(description="Null until it is imported. What to undo, to take it back.")

    @classmethod
    def of(cls, one: models.Import) -> Self:
        told = {"id": one.pk, "file_name": one.file_name, "report": summary_of(one), "action": one.action_id}
        return cls.model_validate(told | {"state": one.job.state, "error": one.refusal or one.job.error})


@router.post("/campaigns/{int:campaign_id}/imports", response={202: Import})
def add_import(request: Request, campaign_id: int, file: File[UploadedFile], sent: Form[NewImport]) -> object:
    """Upload a file of labels, as a multipart form. It is only checked: read its `report`, and then confirm it."""
    access = allowed(request, campaign_id, Role.STEWARD)
    return Status(202, Import.of(uploads.receive(access, check_upload(file), Options(**sent.model_dump()))))


@router.get("/campaigns/{int:campaign_id}/imports/{int:import_id}", response=Import)
def get_import(request: Request, campaign_id: int, import_id: int) -> Import:
    return Import.of(_own(request, campaign_id, import_id)[0])


@router.post("/campaigns/{int:campaign_id}/imports/{int:import_id}/check", response={202: Import})
def check_import(request: Request, campaign_id: int, import_id: int, sent: ImportOptions) -> object:
    """Check the file again, with these options in place of the earlier ones."""
    upload, access = _own(request, campaign_id, import_id)
    uploads.check_again(upload, access, Options(**sent.model_dump()))
    return Status(202, Import.of(upload))


@router.post("/campaigns/{int:campaign_id}/imports/{int:import_id}/confirm", response={202: Import})
def confirm_import(request: Request, campaign_id: int, import_id: int, sent: Confirmation) -> object:
    """Import all of the file's labels, or none.

    If it ends without an `action`, `error` says why, and there is a new report.
    """
    upload, access = _own(request, campaign_id, import_id)
    uploads.confirm(upload, access, sent.token)
    return Status(202, Import.of(upload))


@router.delete("/campaigns/{int:campaign_id}/imports/{int:import_id}", response={204: None})
def discard_import(request: Request, campaign_id: int, import_id: int) -> object:
    """Delete a file that has not been imported."""
    uploads.discard(_own(request, campaign_id, import_id)[0])
    return Status(204, None)


def _own(request: Request, campaign_id: int, import_id: int) -> tuple[models.Import, Access]:
    access = allowed(request, campaign_id, Role.STEWARD)
    return get_object_or_404(access.campaign.imports.select_related("job"), pk=import_id, by=access.user), access
