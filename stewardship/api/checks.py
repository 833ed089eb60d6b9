"""The operations on columns' checks, and on the golden values that break them."""

from ninja import Query, Router
from pydantic import BaseModel, Field

from stewardship.accounts.access import Request
from stewardship.api.access import allowed, published
from stewardship.api.schemas import Batch, Done, Id, Page, Paging, Sent, Text, page_of
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Role
from stewardship.campaigns.values import shown
from stewardship.checks import queue
from stewardship.checks.corrections import Correction, correct_like_values
from stewardship.checks.inspection import set_checks
from stewardship.entities.contents import ColumnSettings, column_settings, contents_of, guarded_columns
from stewardship.entities.corrections import LONGEST_TYPED_VALUE
from stewardship.entities.faults import LONGEST_REASON
from stewardship.runs.models import Publication

router = Router(tags=["Checks"])
_CHECKS, _VIOLATIONS = "/campaigns/{int:campaign_id}/checks", "/campaigns/{int:campaign_id}/violations"


class CheckedColumn(BaseModel):
    type: str = Field(description="What a typed value is checked as.")
    is_guarded: bool = Field(description="Whether a change waits for a steward, as of the published run.")
    settings: ColumnSettings


class Checks(BaseModel):
    columns: dict[str, CheckedColumn]
    is_being_inspected: bool = Field(description="While it is true, the violations are those of earlier settings.")


class NewChecks(Sent):
    columns: dict[Text, ColumnSettings] = Field(min_length=1, description="Each replaces all of its column's settings.")


class ViolationFilters(Paging):
    column: Text | None = None
    value: Text | None = Field(None, description="With `column`: only values like this one.")


class Violation(BaseModel):
    entity_id: str
    column: str
    value: str
    rules: list[str] = Field(description="Any of required, valid, pattern, allowed and range.")


class LikeValues(BaseModel):
    column: str
    value: str
    count: int
    faults: list[str]


class LikeCorrection(Sent):
    column: Text
    value: Text = Field(description="Any one of the like values.")
    typed: Text | None = Field(None, max_length=LONGEST_TYPED_VALUE, description="Without it, each keeps its value.")
    reason: Text = Field("", max_length=LONGEST_REASON, description="Needed if the outcome fails a check.")
    count: Id | None = Field(None, description="The `count` that you read. If it has changed, it is refused.")
    entity_ids: Batch[Text] | None = Field(None, description="To correct only some of them.")


@router.get(_CHECKS, response=Checks)
def get_checks(request: Request, campaign_id: int) -> object:
    return _checks(allowed(request, campaign_id))


@router.patch(_CHECKS, response=Checks)
def change_checks(request: Request, campaign_id: int, sent: NewChecks) -> object:
    access = allowed(request, campaign_id, Role.OWNER)
    set_checks(access, published(access.campaign)[1], sent.columns)
    return _checks(access)


@router.get(_VIOLATIONS, response=Page[Violation])
def list_violations(request: Request, campaign_id: int, filters: Query[ViolationFilters]) -> object:
    """List the golden values that break a constraint."""
    access = allowed(request, campaign_id)
    publication = Publication.of(access.campaign)
    found = queue.violations(publication)
    if filters.column is not None:
        is_whole = filters.value is None
        access.require_seeing([] if is_whole else [filters.column])
        found = (
            found.filter(column=filters.column)
            if is_whole
            else queue.like_values(publication, filters.column, filters.value or "")
        )
    return page_of(
        found.select_related("golden"),
        filters,
        lambda some: [
            Violation(
                entity_id=one.golden.entity_id,
                column=one.column,
                value=shown(access, one.column, one.value, exact=True),
                rules=one.rules.split(),
            )
            for one in some
        ],
    )


@router.get(f"{_VIOLATIONS}/groups", response=Page[LikeValues])
def list_like_values(request: Request, campaign_id: int, paging: Query[Paging]) -> object:
    """List those values once each, whatever their case and spacing."""
    access = allowed(request, campaign_id)
    publication = Publication.of(access.campaign)
    later = queue.tallies_after(queue.violations(publication), paging.after)
    rows = list(later[: paging.limit + 1])
    items = [
        LikeValues(
            column=one.first.column,
            value=shown(access, one.first.column, one.first.value, exact=True),
            count=one.count,
            faults=one.faults,
        )
        for one in queue.groups_of(publication, rows[: paging.limit])
    ]
    return {"items": items, "next": rows[-2]["first"] if len(rows) > paging.limit else None}


@router.post(f"{_VIOLATIONS}/corrections", response=Done)
def correct_violations(request: Request, campaign_id: int, sent: LikeCorrection) -> object:
    """Correct all the golden records that have like values, as one action."""
    correction = Correction(sent.column, sent.value, sent.typed, sent.reason, sent.count, sent.entity_ids)
    return Done(action=correct_like_values(correction, allowed(request, campaign_id, Role.STEWARD)).pk)


def _checks(access: Access) -> Checks:
    publication, run = published(access.campaign)
    stored, types, guarded = column_settings(publication.campaign, run), contents_of(run).types, guarded_columns(run)
    for name in access.masked.intersection(stored):
        stored[name] = stored[name].model_copy(
            update={"allowed": [shown(access, name, one) for one in stored[name].allowed]}
        )
    settings = ((name, stored.get(name, ColumnSettings())) for name in run.columns)
    columns = {
        name: CheckedColumn(type=own.type or types.get(name, "text"), is_guarded=name in guarded, settings=own)
        for name, own in settings
    }
    return Checks(columns=columns, is_being_inspected=queue.is_being_inspected(publication))
