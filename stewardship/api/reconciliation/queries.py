"""What a client sends, as JSON inside a form's field, and the record that a query stands for."""

from typing import Annotated, Self, TypeVar

from pydantic import BaseModel, Field, TypeAdapter, ValidationError, model_validator

from matching.core import InputError
from matching.io import find_column
from stewardship.api.schemas import Text
from stewardship.limits import MAX_API_ITEMS
from stewardship.runs.models import Run

_Sent = TypeVar("_Sent")
_Cell = Annotated[Text, Field(max_length=10_000)]
_HOLD_SEVERAL = ("phone", "email")
_DEFAULT_LIMIT, _MOST_CANDIDATES = 10, 100


class _Reconciled(BaseModel):
    """A cell that is itself matched to an entity of some service."""

    id: _Cell
    name: _Cell | None = None


_Value = _Cell | bool | int | float | _Reconciled | None


class _Property(BaseModel):
    pid: Text
    v: _Value | Annotated[list[_Value], Field(max_length=100)]

    @property
    def texts(self) -> list[str]:
        return list(filter(None, map(_text, self.v if isinstance(self.v, list) else [self.v])))


def _text(value: _Value) -> str:
    if isinstance(value, _Reconciled):
        return value.name or value.id
    # A spreadsheet's whole numbers arrive as floats.
    return (
        "" if value is None else str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    )


class Query(BaseModel):
    """Its `type` is not read, since a campaign has one."""

    query: _Cell | int | float | None = None
    limit: int | None = Field(None, ge=1)
    properties: list[_Property] = Field([], max_length=1_000)

    @model_validator(mode="after")
    def _asks_something(self) -> Self:
        if self.query is None and not self.properties:
            raise ValueError("A query needs `query` or `properties`.")
        return self

    @property
    def text(self) -> str:
        return _text(self.query)

    @property
    def wanted(self) -> int:
        return min(self.limit or _DEFAULT_LIMIT, _MOST_CANDIDATES)

    def record(self, run: Run) -> dict[str, str]:
        """Its text is the value of the rules' first field, and each property is a column."""
        given = {run.field_columns[0]: [self.text] if self.text else []}
        for one in self.properties:
            given.setdefault(column_named(run, one.pid), []).extend(one.texts)
        listing = [name for field in run.rules.fields if field.type in _HOLD_SEVERAL for name in field.read_from]
        return {name: "; ".join(texts if find_column(listing, name) else texts[:1]) for name, texts in given.items()}


class _Wanted(BaseModel):
    id: Text


class Extension(BaseModel):
    ids: list[Text] = Field(max_length=MAX_API_ITEMS)
    properties: list[_Wanted] = Field(max_length=1_000)


QUERIES, EXTENSION = TypeAdapter(dict[Text, Query]), TypeAdapter(Extension)


def parsed(kind: TypeAdapter[_Sent], name: str, sent: str) -> _Sent:
    try:
        return kind.validate_json(sent)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{'.'.join([name, *map(str, fault['loc'][:4])])}: {fault['msg'].rstrip('.')}.") from error


def column_named(run: Run, name: str) -> str:
    if column := find_column(run.columns, name):
        return column
    raise InputError(f"There is no property {name!r}. The properties are: {', '.join(run.columns)}.")
