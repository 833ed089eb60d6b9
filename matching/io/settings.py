"""How a file is written, how a source spells its values, and which columns have a role."""

import codecs
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from matching.core import Advanced, ColumnName, InputError, Name, Names, OneOf, Option, Settings

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|"}
DATE_ORDERS = {"dmy": Option("Day first: 31/12/2020"), "mdy": Option("Month first: 12/31/2020")}
DECIMAL_MARKS = {"point": Option("Point: 1,234.5"), "comma": Option("Comma: 1.234,5")}


@dataclass(frozen=True)
class Layout:
    """How a file is written. Whatever is left out is worked out from the file, and what its kind lacks is ignored."""

    encoding: str | None = None
    separator: str | None = None
    """The character, or its name in `SEPARATORS`."""
    header_line: int | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        separator = SEPARATORS.get(self.separator or "", self.separator)
        if separator and (len(separator) > 1 or separator in '"\r\n\0'):
            raise InputError(f"A separator is one character, or one of {', '.join(SEPARATORS)}; not {separator!r}.")
        if self.header_line is not None and self.header_line < 1:
            raise InputError("Lines are counted from 1, and so is the header's.")
        object.__setattr__(self, "separator", separator)
        object.__setattr__(self, "encoding", self.encoding and _known_encoding(self.encoding))


def _known_encoding(name: str) -> str:
    try:
        return "utf_8" if codecs.lookup(name).name == "utf-8-sig" else name
    except (LookupError, ValueError) as error:
        raise InputError(f"There is no encoding {name!r}. Give one such as utf-8, cp1252 or cp1251.") from error


class Formats(Settings):
    date_order: Annotated[str, OneOf(DATE_ORDERS)] | None = Field(
        None, title="Date order", description="How to read 03/04/2020. Left out, the other dates settle it."
    )
    decimal_mark: Annotated[str, OneOf(DECIMAL_MARKS)] | None = Field(
        None, title="Decimal mark", description="How to read 1,234. Left out, the other numbers settle it."
    )


class Roles(Settings):
    key: ColumnName | None = Field(
        None, title="Key column", description="Identifies a record within its source. Left out, the row number does."
    )
    source: ColumnName | None = Field(
        None, title="Source column", description="Names the system that a row came from. Left out, the file does."
    )
    created: ColumnName | None = Field(
        None, title="Created column", description="When a record was created. Left out, when it was first loaded."
    )
    updated: ColumnName | None = Field(
        None, title="Updated column", description="When a record last changed. Left out, when that change was loaded."
    )


class SourceSettings(Settings):
    name: Annotated[Name, Names("source")] = Field(title="Source", description="A file's stem, or a source's name.")
    key: Annotated[str | None, Advanced] = Field(
        None, title="Key column", description="This source's key column, where it differs from the others'."
    )
    rename: dict[str, str] = Field(
        {}, title="Column names", description="This source's column names, each with the name that the rules use."
    )
    formats: Annotated[Formats, Advanced] = Field(
        default_factory=Formats, title="Formats", description="How this source writes dates and numbers."
    )
