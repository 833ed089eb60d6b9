"""What the operations share: checked text and numbers, names of records, and paging."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, Self, TypeVar

from django.db.models import QuerySet
from django.forms import Form
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from matching.core import InputError
from matching.model import FULL
from stewardship.entities.models import Membership
from stewardship.limits import MAX_API_ITEMS
from stewardship.runs.models import Publication
from stewardship.sources.models import Record
from stewardship.storage.rows import narrowed

_Item = TypeVar("_Item")
_Form = TypeVar("_Form", bound=Form)
Id = Annotated[int, Field(ge=0, lt=2**63)]
Limit = Annotated[int, Field(ge=1, le=MAX_API_ITEMS, description="The most items in a page.")]
Batch = Annotated[list[_Item], Field(min_length=1, max_length=MAX_API_ITEMS)]
DEFAULT_LIMIT = min(100, MAX_API_ITEMS)


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("Text cannot hold a NUL character.")
    return text.encode().decode()


Text = Annotated[str, AfterValidator(_storable)]


class Sent(BaseModel):
    """The body of a request. A misspelt name is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")


class RecordName(Sent):
    source: Text | None = Field(None, description="The source that it was loaded as. Needed where keys repeat.")
    key: Text

    @classmethod
    def of(cls, record: Record) -> Self:
        return cls(source=record.source.name, key=record.key)

    def __str__(self) -> str:
        return f"{self.source or ''} {self.key}".strip()


class Paging(BaseModel):
    after: Id = Field(0, description="The `next` of the page before.")
    limit: Limit = DEFAULT_LIMIT


class Page(BaseModel, Generic[_Item]):
    items: list[_Item]
    next: int | None = Field(description="Pass it as `after`. Null on the last page.")


class Done(BaseModel):
    action: int = Field(description="What to undo, to take it back.")


def page_of(rows: QuerySet[Any], paging: Paging, shown: Callable[[list[Any]], Sequence[_Item]]) -> dict[str, Any]:
    """One page of the rows, the oldest first, so that a reader misses nothing that is added meanwhile."""
    found = list(rows.filter(pk__gt=paging.after).order_by("pk")[: paging.limit + 1])
    return {"items": shown(found[: paging.limit]), "next": found[-2].pk if len(found) > paging.limit else None}


def fraction(score: int | None) -> float | None:
    return None if score is None else score / FULL


def filters_checked(form: _Form) -> _Form:
    """Return a page's filter form if it is valid, or raise its first fault.

    The API filters with the pages' own forms, so that the two agree.
    """
    for name, faults in form.errors.items():
        raise InputError(f"{name}: {faults[0]}")
    return form


def members_named(publication: Publication, names: Sequence[RecordName]) -> list[Membership | None]:
    """The published membership of each named record, or None for a record that is not in the results."""
    records = Record.objects.filter(source__in=list(publication.campaign.sources.all()))
    keyed = narrowed(records, "key", {name.key for name in names})
    members, by_key = Membership.objects.at(publication.generation).select_related("record__source"), defaultdict(list)
    for rows in narrowed(members, "record", [pk for some in keyed for pk in some.values_list("pk", flat=True)]):
        for member in rows:
            by_key[member.record.key].append(member)
    found = [[one for one in by_key[name.key] if name.source in (None, one.record.source.name)] for name in names]
    for name in (name for name, some in zip(names, found, strict=True) if len(some) > 1):
        raise InputError(f"Several sources have the key {name.key!r}. Give the source.")
    return [some[0] if some else None for some in found]


def pairs_named(publication: Publication, pairs: Sequence[tuple[RecordName, RecordName]]) -> list[dict[int, int]]:
    """Each pair as its two record ids, with their versions."""
    members, named = iter(members_named(publication, [name for pair in pairs for name in pair])), []
    for at, pair in enumerate(pairs):
        versions = {}
        for name, member in zip(pair, members, strict=False):
            if member is None:
                raise InputError(
                    f"pairs.{at}: the published results have no record {str(name)!r}. Nothing was changed."
                )
            versions[member.record_id] = member.version_id
        if len(versions) < 2:
            raise InputError(f"pairs.{at}: both sides are the same record. Nothing was changed.")
        named.append(versions)
    return named
