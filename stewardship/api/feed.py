"""The feed that keeps another system's copy of the entities up to date."""

from ninja import Query, Router
from pydantic import BaseModel, Field

from stewardship.accounts.access import Request
from stewardship.api.access import exporting
from stewardship.api.entity_schemas import Entity, entities_by_id
from stewardship.api.schemas import DEFAULT_LIMIT, Limit
from stewardship.entities import exports
from stewardship.runs.models import Publication

router = Router(tags=["Entities"])


class Position(BaseModel):
    cursor: str = Field(
        "0-", pattern=r"^[0-9]{1,9}-[A-Za-z0-9]{0,20}$", description="The `cursor` of the last page read."
    )
    limit: Limit = DEFAULT_LIMIT


class Change(BaseModel):
    entity_id: str
    entity: Entity | None = Field(description="As it is now. Null if the id is no longer in use.")
    redirects_to: str | None = Field(
        description="For an id that a merge has retired. Null too if its records are gone."
    )


class Changes(BaseModel):
    items: list[Change]
    cursor: str = Field(description="Keep it for the next call, also after an empty page.")
    has_more: bool


@router.get("/campaigns/{int:campaign_id}/changes", response=Changes)
def list_changes(request: Request, campaign_id: int, position: Query[Position]) -> object:
    """List the entities that have changed since the cursor, or all without one. An id can come more than once."""
    access = exporting(request, campaign_id)
    publication = Publication.of(access.campaign)
    generation, _, entity_id = position.cursor.partition("-")
    found = exports.changes_after(publication, exports.Change(int(generation), entity_id), position.limit + 1)
    if not (page := found[: position.limit]):
        return Changes(items=[], cursor=position.cursor, has_more=False)
    ids = list(dict.fromkeys(one.entity_id for one in page))
    entities = entities_by_id(publication, ids, access)
    leads = exports.present_ids(publication, [one for one in ids if one not in entities])
    items = [Change(entity_id=one, entity=entities.get(one), redirects_to=leads.get(one)) for one in ids]
    return Changes(items=items, cursor=f"{page[-1].generation}-{page[-1].entity_id}", has_more=len(found) > len(page))
