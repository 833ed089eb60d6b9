"""A file's answers about pairs, still as text. Each format reads its rows into these."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from matching.evaluation import LABEL_SPELLINGS
from matching.io import find_column
from stewardship.label_io.columns import KEY, SOURCE


@dataclass(frozen=True)
class Named:
    """A record as a file names it: by its key or by its values."""

    source: str = ""
    key: str = ""
    version: str = ""
    """The fingerprint of the values that were seen."""
    values: Mapping[str, str] = field(default_factory=dict)
    is_removed: bool = False
    """The file says that the record has left its source."""

    @classmethod
    def by_columns(cls, values: Mapping[str, str]) -> Self:
        if not (key := find_column(list(values), KEY)):
            return cls(values=values)
        source = find_column(list(values), SOURCE)
        own = {name.removeprefix("input."): value for name, value in values.items() if name not in (source, key)}
        return cls(values[source].strip() if source else "", values[key].strip(), values=own)


@dataclass(frozen=True)
class Answer:
    place: str
    """Such as "line 12"."""
    sides: tuple[Named, ...]
    label: str
    details: Mapping[str, str] = field(default_factory=dict)
    """The other columns of our own format."""
    fault: str = ""
    note: str = ""
    """What reading it had to assume."""


def verdict_of(label: str) -> str | None:
    return LABEL_SPELLINGS.get(unicodedata.normalize("NFKC", label).strip().removesuffix(".").lower())
