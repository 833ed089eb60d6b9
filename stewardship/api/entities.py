"""The operations on entities and the crosswalk."""

from ninja import Query, Router
from pydantic import BaseModel, Field

from matching.core import InputError
from stewardship.accounts.access import Request
from stewardship.api.access import allowed, exporting, published
from stewardship.api.entity_schemas import Entity, Member, entities_by_id
from stewardship.api.schemas import DEFAULT_LIMIT, Batch, Done, Id, Limit, RecordName, Sent, Text, members_named
from stewardship.api.task_schemas import ChosenValue
from stewardship.campaigns.models import Role
from stewardship.entities import changes
from stewardship.entities.entity import find_entity
from stewardship.entities.models import golden_records
from stewardship.entities.search import LONGEST_QUERY, search
from stewardship.report.selections import select

router = Router(tags=["Entities"])
_ENTITY = "/campaigns/{int:campaign_id}/entities/{slug:entity_id}"


class EntityFilters(BaseModel):
    q: Text = Field("", max_length=LONGEST_QUERY, description="A value, key or id. The best come first, in one page.")
    show: Text = Field("", description="With the next three, a figure of the report, to list only its entities.")
    source: Text = ""
    other_source: Text = ""
    column: Text = ""
    after: Text = Field("", description="The `next` of the page before.")
    limit: Limit = DEFAULT_LIMIT


class Entities(BaseModel):
    items: list[Entity]
    next: str | None
    exact: int | None = Field(None, description="With `q`, how many of the first items have it. The rest are similar.")
    count: int | None = Field(None, description="With `show`, the figure: a number of records or of entities.")


class Names(Sent):
    records: Batch[RecordName]


class Members(BaseModel):
    items: list[Member | None] = Field(description="In the order asked. Null for a record that is not in the results.")


class Merge(Sent):
    entity_id: Text


class Override(Sent):
    values: dict[Text, ChosenValue] = Field(min_length=1, description="By column.")
    seen: list[Id] | None = Field(
        None, max_length=10_000, description="The members' versions that you read. If they have changed, it is refused."
    )


@router.get("/campaigns/{int:campaign_id}/entities", response=Entities)
def list_entities(request: Request, campaign_id: int, filters: Query[EntityFilters]) -> object:
    """Search the entities. Without `q` it lists them all, which takes the right to export."""
    access = (allowed if filters.q else exporting)(request, campaign_id)
    publication, _ = published(access.campaign)
    selection, exact = select(publication, filters.model_dump()), None
    if filters.q:
        hits = search(publication, filters.q, access)
        ids = (hits.entity_ids if selection is None else selection.those_of(hits.entity_ids))[: filters.limit]
        exact = len(set(ids).intersection(hits.exact))
    elif selection is not None:
        ids = selection.after(filters.after, filters.limit + 1)
    else:
        later = golden_records(publication).filter(entity_id__gt=filters.after).order_by("entity_id")
        ids = list(later.values_list("entity_id", flat=True)[: filters.limit + 1])
    found = entities_by_id(publication, ids[: filters.limit], access)
    return Entities(
        items=[found[one] for one in ids[: filters.limit] if one in found],
        next=ids[-2] if len(ids) > filters.limit else None,
        exact=exact,
        count=None if selection is None else selection.total,
    )


@router.get(_ENTITY, response=Entity)
def get_entity(request: Request, campaign_id: int, entity_id: str) -> object:
    """Read an entity. An id that a merge has retired gives the entity that it leads to, under its own `id`."""
    access = allowed(request, campaign_id)
    publication, _ = published(access.campaign)
    present = find_entity(publication, entity_id).id
    return entities_by_id(publication, [present], access)[present]


@router.post(f"{_ENTITY}/split", response=Done)
def split_entity(request: Request, campaign_id: int, entity_id: str, sent: RecordName) -> object:
    """Split a record off from its entity.

    A value that was typed for the whole entity is withheld from both parts, and a task asks whose it is.
    """
    access = allowed(request, campaign_id, Role.STEWARD)
    publication, _ = published(access.campaign)
    (member,) = members_named(publication, [sent])
    if member is None:
        raise InputError(f"The published results have no record {str(sent)!r}.")
    return Done(action=changes.split_off(find_entity(publication, entity_id), member.record_id, access).pk)


@router.post(f"{_ENTITY}/merge", response=Done)
def merge_entities(request: Request, campaign_id: int, entity_id: str, sent: Merge) -> object:
    access = allowed(request, campaign_id, Role.STEWARD)
    publication, _ = published(access.campaign)
    return Done(
        action=changes.merge(find_entity(publication, entity_id), find_entity(publication, sent.entity_id), access).pk
    )


@router.post(f"{_ENTITY}/override", response=Done)
def override_values(request: Request, campaign_id: int, entity_id: str, sent: Override) -> object:
    access = allowed(request, campaign_id, Role.STEWARD)
    entity, choices = (
        find_entity(published(access.campaign)[0], entity_id),
        {c: v.choice() for c, v in sent.values.items()},
    )
    return Done(action=changes.override(entity, choices, access, sent.seen).pk)


@router.post("/campaigns/{int:campaign_id}/crosswalk", response=Members)
def look_up_records(request: Request, campaign_id: int, sent: Names) -> object:
    """Find the entity of each record."""
    members = members_named(published(allowed(request, campaign_id).campaign)[0], sent.records)
    return Members(items=[Member.shown(one) if one else None for one in members])
