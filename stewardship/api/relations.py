"""The operations that give the relations between entities."""

from typing import Literal

from django.http import StreamingHttpResponse
from ninja import Router
from pydantic import BaseModel, Field

from matching.relations import TIES
from stewardship.accounts.access import Request
from stewardship.api.access import allowed, exporting, published
from stewardship.api.schemas import RecordName
from stewardship.entities.entity import find_entity
from stewardship.labels.models import Relation
from stewardship.relations.listing import relations, relations_export
from stewardship.web.downloads import exact_download

router = Router(tags=["Relations"])


class Related(BaseModel):
    entity_id: str = Field(description="The other entity.")
    kind: Relation
    status: Literal["confirmed", "suggested"]
    shares: list[str] = Field(description=f"What a suggestion rests on. Some of: {', '.join(TIES)}.")
    steward: str | None = Field(description="Who confirmed it.")
    left: RecordName = Field(description="With `right`, the pair that shows it. To confirm it, decide that pair.")
    right: RecordName = Field(description="A record of the other entity.")


class Relations(BaseModel):
    items: list[Related]


@router.get("/campaigns/{int:campaign_id}/entities/{slug:entity_id}/relations", response=Relations)
def list_relations(request: Request, campaign_id: int, entity_id: str) -> object:
    """List the entities that are related to this one, but not the same."""
    publication, _ = published(allowed(request, campaign_id).campaign)
    items = [
        Related(
            entity_id=one["right_entity_id"],
            kind=one["kind"],
            status=one["status"],
            shares=one["shares"].split(";") if one["shares"] else [],
            steward=one["steward"] or None,
            left=RecordName(source=one["left_source"], key=one["left_key"]),
            right=RecordName(source=one["right_source"], key=one["right_key"]),
        )
        for one in relations(publication, find_entity(publication, entity_id).id).iter_rows(named=True)
    ]
    return Relations(items=items)


@router.get("/campaigns/{int:campaign_id}/exports/relations.csv")
def export_relations(request: Request, campaign_id: int) -> StreamingHttpResponse:
    publication, run = published(exporting(request, campaign_id).campaign)
    return exact_download("relations", *relations_export(publication, run, request.user))
