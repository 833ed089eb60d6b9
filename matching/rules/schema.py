"""Each setting described in plain terms, for checks, forms and the reference."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from matching.core import Advanced, Hidden, Names, OneOf, OnlyFor, Titled, Verbatim


@dataclass(frozen=True)
class Shape:
    """One setting: its wording, its type and the markers that it carries."""

    name: str
    title: str
    description: str
    kind: type
    """str, int, float, bool, dict, or a class of settings. For a list, the kind of its items."""
    many: bool
    required: bool
    default: Any
    choices: Mapping[str, Titled] | None
    names: str | None
    only_for: OnlyFor | None
    advanced: bool
    hidden: bool
    verbatim: bool
    is_share: bool
    """Whether it is a number from 0 to 1."""

    def applies(self, siblings: Mapping[str, Any]) -> bool:
        return self.only_for is None or (siblings.get(self.only_for.setting) or "") in self.only_for.values


@cache
def shapes(model: type[BaseModel]) -> list[Shape]:
    model.model_rebuild()
    return [_shape(name, info) for name, info in model.model_fields.items()]


def _shape(name: str, info: FieldInfo) -> Shape:
    found = [*info.metadata, *_unwrap(info.annotation)]
    limits = [*found, *(limit for item in found if isinstance(item, FieldInfo) for limit in item.metadata)]

    def marker(kind: type) -> Any:
        return next((item for item in found if isinstance(item, kind)), None)

    return Shape(
        name=name,
        title=info.title or name,
        description=info.description or "",
        kind=next(item for item in found if isinstance(item, type) and item not in (list, Advanced, Hidden, Verbatim)),
        many=list in found,
        required=info.is_required(),
        default=None if info.is_required() else info.get_default(call_default_factory=True),
        choices=marker(OneOf) and marker(OneOf).table,
        names=marker(Names) and marker(Names).kind,
        only_for=marker(OnlyFor),
        advanced=Advanced in found,
        hidden=Hidden in found,
        verbatim=Verbatim in found,
        is_share=float in found and any(getattr(limit, "le", None) == 1 for limit in limits),
    )


def _unwrap(annotation: Any) -> Iterator[Any]:
    """The classes and markers in an annotation, outermost first."""
    origin = get_origin(annotation)
    if origin is None:
        yield annotation
        return
    if origin in (list, dict):
        yield origin
    arguments = get_args(annotation)
    yield from _unwrap(arguments[0])
    if origin is Annotated:
        yield from arguments[1:]
