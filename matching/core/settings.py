"""The base class of a rule set's settings, and the markers that checks, forms and the reference read from them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Annotated, Any, Protocol

from pydantic import BaseModel, ConfigDict, Field, GetCoreSchemaHandler
from pydantic_core import CoreSchema, core_schema

Location = tuple[str | int, ...]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


class Titled(Protocol):
    @property
    def title(self) -> str: ...


@dataclass(frozen=True)
class Option:
    """An entry of a table that needs nothing but its wording."""

    title: str


@dataclass(frozen=True, eq=False)
class OneOf:
    """Marks a setting whose value is a key of a table."""

    table: Mapping[str, Titled] = field(repr=False)

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_after_validator_function(self._check, handler(source))

    def _check(self, value: str) -> str:
        if value not in self.table:
            raise ValueError(not_among(value, list(self.table)))
        return value


@dataclass(frozen=True)
class Names:
    """Marks a setting that names something else: a field, a column, a source, a rule or an output."""

    kind: str


@dataclass(frozen=True, init=False)
class OnlyFor:
    """Marks a setting that applies only while a sibling setting has one of some values."""

    setting: str
    values: tuple[str, ...]

    def __init__(self, setting: str, *values: str) -> None:
        object.__setattr__(self, "setting", setting)
        object.__setattr__(self, "values", values)


class Advanced:
    """Marks a setting that most people can leave alone."""


class Hidden:
    """Marks a setting that is written by the program and not by people."""


class Verbatim:
    """Marks a text setting in which spaces at the ends count."""


Name = Annotated[str, Field(min_length=1, max_length=200)]
Share = Annotated[float, Field(ge=0, le=1)]
FieldName = Annotated[str, Names("field")]
ColumnName = Annotated[str, Names("column")]


def not_among(value: str, allowed: list[str]) -> str:
    """The message for a value that is not allowed, with the nearest allowed one as a hint."""
    nearest = get_close_matches(value, allowed, n=1) or get_close_matches(value.lower(), allowed, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return f"{value!r} is not one of: {', '.join(allowed) or '(there are none)'}.{hint}"


def walk_settings(settings: BaseModel, at: Location = ()) -> Iterator[tuple[Location, BaseModel]]:
    """Every group of settings inside this one, itself first, each with its location."""
    yield at, settings
    for name, value in settings:
        if isinstance(value, BaseModel):
            yield from walk_settings(value, (*at, name))
        elif isinstance(value, list):
            for index, item in enumerate(value):
                if isinstance(item, BaseModel):
                    yield from walk_settings(item, (*at, name, index))
