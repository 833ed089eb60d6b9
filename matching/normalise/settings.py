"""The settings of a field: its columns and type, its own cleaning, and its filter."""

from typing import Annotated, Any

import polars as pl
from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from matching.core import Advanced, ColumnName, Name, OneOf, Option, Settings, Verbatim
from matching.io import is_pattern
from matching.normalise.patterns import BLANK, check_pattern, check_replacement, listed, plain
from matching.normalise.text import fold
from matching.normalise.types import FIELD_TYPES
from matching.normalise.vocabulary import WORD_LISTS, Vocabulary

PLACEHOLDER_POLICIES = {
    "missing": Option("Treat it as a blank"),
    "ignore": Option("Leave the field out of the score"),
    "mismatch": Option("Count it as a difference"),
    "exclude_record": Option("Keep the record out of matching"),
}


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


OneOrMore = BeforeValidator(_as_list)


class Placeholders(Settings):
    add: Annotated[list[str], OneOrMore] = Field(
        [], title="Also placeholders", description="Values that stand for no value. A * stands for any text."
    )
    remove: Annotated[list[str], OneOrMore] = Field(
        [], title="Not placeholders", description="Values to take as real, such as NA for Namibia."
    )


class CleanUp(Settings):
    pattern: Annotated[str, Verbatim] = Field(
        min_length=1, title="Find", description="A regular expression. Case counts, unless it starts with (?i)."
    )
    replace_with: Annotated[str, Verbatim] = Field(
        "", max_length=100, title="Replace with", description="$1 is the first group. Left out, what is found goes."
    )

    @field_validator("pattern")
    @classmethod
    def _can_be_run(cls, pattern: str) -> str:
        check_pattern(pattern)
        return pattern

    @field_validator("replace_with")
    @classmethod
    def _names_its_groups(cls, replacement: str, info: ValidationInfo) -> str:
        if "pattern" in info.data:
            check_replacement(replacement, info.data["pattern"])
        return replacement


class AddedWords(Settings):
    name: Annotated[str, OneOf(WORD_LISTS)] = Field(title="List", description="One of the built-in word lists.")
    add: Annotated[list[str], OneOrMore] = Field(
        min_length=1, title="Further lines", description="Each as in the list, with commas between its spellings."
    )

    @field_validator("add")
    @classmethod
    def _are_words(cls, lines: list[str]) -> list[str]:
        for line, words in zip(lines, fold(pl.Series(lines, dtype=pl.String)), strict=True):
            if not words or "=>" in line:
                raise ValueError(f"{line!r:.80} cannot be read. Write words, with commas between their spellings.")
        return lines


class FieldSettings(Settings):
    name: Name = Field(title="Field", description="What the rules call it.")
    columns: Annotated[list[ColumnName], OneOrMore] = Field(
        [], title="Columns", description="Where it is read from; several are joined. Left out, the column of its name."
    )
    type: Annotated[str, OneOf(FIELD_TYPES)] = Field("text", title="Type", description="How it is cleaned.")
    clean_up: Annotated[list[CleanUp], Advanced] = Field(
        [], max_length=50, title="Clean-up", description="Text to find and replace in each column, in order and first."
    )
    lookup: Annotated[dict[str, str], Advanced] = Field(
        {}, title="Lookup of codes", description="Whole values, each with what to read it as, such as DEU as DE."
    )
    synonyms: Annotated[dict[str, str], Advanced] = Field(
        {}, title="Synonyms", description="Words or phrases, each with what to read it as."
    )
    word_lists: Annotated[list[AddedWords], Advanced] = Field(
        [], title="Word lists", description="Additions to the words that its type knows."
    )
    keep_out: Annotated[list[str], OneOrMore, Advanced] = Field(
        [],
        title="Keep records out if it is",
        description=f"Records with one of these values match nothing. A * stands for any text, and {BLANK} for none.",
    )
    keep_only: Annotated[list[str], OneOrMore, Advanced] = Field(
        [],
        title="Keep records out unless it is",
        description="Records with any other value match nothing, but a blank passes. A * stands for any text.",
    )
    placeholders: Annotated[Placeholders, Advanced] = Field(
        default_factory=Placeholders, title="Placeholders", description="Changes to the list, for this field."
    )
    on_placeholder: Annotated[str, OneOf(PLACEHOLDER_POLICIES), Advanced] = Field(
        "missing", title="On a placeholder", description="What a placeholder in this field does."
    )

    @field_validator("name")
    @classmethod
    def _is_plain(cls, name: str) -> str:
        if "." in name:
            raise ValueError("A field's name cannot hold a dot, which names a part, as in postcode.outward.")
        if is_pattern(name):
            raise ValueError("A field's name cannot start with ^ and end with $.")
        return name

    @field_validator("lookup")
    @classmethod
    def _has_one_meaning_for_a_code(cls, lookup: dict[str, str]) -> dict[str, str]:
        meanings: dict[str, str] = {}
        for code, (written, meant) in zip(plain(pl.Series(list(lookup), dtype=pl.String)), lookup.items(), strict=True):
            if not code:
                raise ValueError("A blank cannot be looked up.")
            if meanings.setdefault(code, meant) != meant:
                raise ValueError(f"{written!r:.80} has two meanings, as case and outer spaces are ignored.")
        return lookup

    @field_validator("keep_out", "keep_only")
    @classmethod
    def _can_be_searched(cls, entries: list[str]) -> list[str]:
        if not all(entry.strip() for entry in entries):
            raise ValueError(f"Write {BLANK} for a blank.")
        try:
            listed(pl.Series([""]), entries)
        except pl.exceptions.PolarsError:
            raise ValueError("Too many of these values have a *.") from None
        return entries

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.synonyms, {words.name: words.add for words in self.word_lists})

    @property
    def filters(self) -> bool:
        return bool(self.keep_out or self.keep_only)

    @property
    def read_from(self) -> list[str]:
        return self.columns or [self.name]

    @property
    def references(self) -> list[str]:
        """The names by which rules can read this field."""
        return [self.name, *(f"{self.name}.{part}" for part in FIELD_TYPES[self.type].parts)]
