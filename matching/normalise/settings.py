"""The settings of a field: its columns, type, synonyms and placeholders."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator

from matching.core import Advanced, ColumnName, Name, OneOf, Option, Settings
from matching.io import is_pattern
from matching.normalise.types import FIELD_TYPES
from matching.normalise.vocabulary import Vocabulary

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


class FieldSettings(Settings):
    name: Name = Field(title="Field", description="What the rules call it.")
    columns: Annotated[list[ColumnName], OneOrMore] = Field(
        [], title="Columns", description="Where it is read from; several are joined. Left out, the column of its name."
    )
    type: Annotated[str, OneOf(FIELD_TYPES)] = Field("text", title="Type", description="How it is cleaned.")
    synonyms: Annotated[dict[str, str], Advanced] = Field(
        {}, title="Synonyms", description="Words or phrases, each with what to read it as."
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

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.synonyms)

    @property
    def read_from(self) -> list[str]:
        return self.columns or [self.name]

    @property
    def references(self) -> list[str]:
        """The names by which rules can read this field."""
        return [self.name, *(f"{self.name}.{part}" for part in FIELD_TYPES[self.type].parts)]
