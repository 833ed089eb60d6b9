"""The settings of survivorship."""

from collections import Counter
from typing import Annotated, Self

from pydantic import Field, model_validator

from matching.core import Advanced, ColumnName, Names, OneOf, OnlyFor, Settings
from matching.io import header_key
from matching.normalise import OneOrMore
from matching.survivorship.conditions import TESTS
from matching.survivorship.forms import E164, FORMS, ISO_DATE
from matching.survivorship.strategies import ALL_DISTINCT, ASK, HOLDS, RECORD_STRATEGIES, VALUE_STRATEGIES

_Columns = Annotated[list[ColumnName], OneOrMore]
_WITH_VALUES = ("one_of", "none_of")


class Condition(Settings):
    columns: _Columns = Field(min_length=1, title="Column", description="Several are read as one.")
    test: Annotated[str, OneOf(TESTS)] = Field(title="Test", description="Yes, no and statuses in many languages.")
    values: Annotated[list[str], OneOrMore, OnlyFor("test", *_WITH_VALUES)] = Field(
        [], title="Values", description="A * stands for any text, and (blank) for a blank."
    )
    sources: Annotated[list[Annotated[str, Names("source")]], OneOrMore, Advanced] = Field(
        [], title="Only in the sources", description="The records of other sources are not judged by it."
    )

    @model_validator(mode="after")
    def _has_its_values(self) -> Self:
        if self.test in _WITH_VALUES and not self.values:
            raise ValueError(f"{self.test} needs values.")
        return self


class Sign(Condition):
    written_as: Annotated[str | None, Advanced] = Field(
        None, title="Written as", description="What this column gets where only another column shows the flag."
    )


class FlagRule(Settings):
    holds: Annotated[str, OneOf(HOLDS)] = Field(title="The entity has the flag", description="It is never gap-filled.")
    when: list[Sign] = Field(
        min_length=1, title="A record has it when", description="One for each way in which a source spells it."
    )

    @property
    def columns(self) -> list[str]:
        return list({header_key(name): name for sign in self.when for name in sign.columns}.values())


class ValueRule(Settings):
    columns: _Columns = Field(min_length=1, title="Columns", description="Several survive together, from one record.")
    strategies: Annotated[list[Annotated[str, OneOf(VALUE_STRATEGIES)]], OneOrMore] = Field(
        min_length=1, title="Take", description="Each later one settles the ties that those before it leave."
    )
    prefer: Annotated[list[Condition], Advanced] = Field(
        [], title="Prefer", description="Conditions for these columns alone. They count before all else."
    )
    fill_if_same: Annotated[_Columns, Advanced] = Field(
        [],
        title="Fill gaps if the same in",
        description="Fill gaps from one record that says the same in these of the columns, and differs in no other.",
    )
    only_preferred: Annotated[bool, Advanced] = Field(
        False,
        title="Only from preferred records",
        description="Take nothing from a record that fails a condition which the survivor meets.",
    )

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if ALL_DISTINCT in self.strategies[1:]:
            raise ValueError(f"{ALL_DISTINCT} comes first. Later strategies order its values.")
        if ALL_DISTINCT in self.strategies and self.fill_if_same:
            raise ValueError(f"{ALL_DISTINCT} leaves no gaps to fill, so leave out fill_if_same.")
        for name in self.fill_if_same:
            if header_key(name) not in map(header_key, self.columns):
                raise ValueError(f"fill_if_same names {name!r}, which is not among this rule's columns.")
        return self


class StandardForm(Settings):
    columns: _Columns = Field(min_length=1, title="Columns", description="Each is written in the form.")
    form: Annotated[str, OneOf(FORMS)] = Field(title="Form", description="A value that cannot be read stays as it is.")
    country_column: Annotated[ColumnName | None, OnlyFor("form", E164)] = Field(
        None, title="Country column", description="Gives the country of a number that has no calling code."
    )
    country: Annotated[Annotated[str, Field(pattern="^[A-Za-z]{2}$")] | None, OnlyFor("form", E164)] = Field(
        None, title="Usual country", description="Two letters, such as GB, for a record that names no country."
    )


class Survivorship(Settings):
    safeguards: bool = Field(
        False,
        title="Add safe rules for new columns",
        description="A run adds the rules that would be proposed for each column that it has not yet checked.",
    )
    prefer: list[Condition] = Field(
        [],
        title="Prefer records",
        description="Those that meet these come first, as the survivor and for every value. The first counts most.",
    )
    record: Annotated[list[Annotated[str, OneOf(RECORD_STRATEGIES)]], OneOrMore] = Field(
        ["oldest"],
        min_length=1,
        title="Surviving record",
        description="Each later strategy settles ties, and then source and key do.",
    )
    dates: _Columns = Field(
        [],
        title="A record's own dates",
        description="Its age is by the earliest of these and the special columns, and its last update by the latest.",
    )
    source_ranking: Annotated[list[Annotated[str, Names("source")]], OneOrMore] = Field(
        [], title="Sources by trust", description="The most trusted first. Those not listed come last."
    )
    fill_gaps: bool = Field(
        False, title="Fill its gaps", description="Fill the survivor's blanks and placeholders from the group."
    )
    never_fill: _Columns = Field([], title="Never fill", description="Columns in which a blank is a value.")
    values: list[ValueRule] = Field(
        [], title="Columns with their own rule", description="These do not simply come from the survivor."
    )
    flags: list[FlagRule] = Field(
        [], title="Flags", description="Such as an opt-out, which must hold whichever record survives."
    )
    standard_forms: list[StandardForm] = Field(
        [], title="Standard forms", description="How golden values are written, also those of a record alone."
    )
    checked: Annotated[list[str], OneOrMore, Advanced] = Field(
        [], title="Checked columns", description="Those that safeguards has seen. A rule that you remove stays removed."
    )

    @property
    def ruled_columns(self) -> list[str]:
        """The columns that gap filling leaves alone."""
        own = [*(rule.columns for rule in self.values), *(flag.columns for flag in self.flags), self.never_fill]
        return [name for columns in own for name in columns]

    @property
    def date_columns(self) -> list[str]:
        """The columns that are read as dates."""
        return [*self.dates, *(name for one in self.standard_forms if one.form == ISO_DATE for name in one.columns)]

    @property
    def undecided_flags(self) -> list[FlagRule]:
        return [flag for flag in self.flags if flag.holds == ASK]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        formed = [name for one in self.standard_forms for name in one.columns]
        for names, what in ((self.ruled_columns, "rules"), (formed, "standard forms")):
            for column, count in Counter(map(header_key, names)).items():
                if count > 1:
                    raise ValueError(f"The column {column!r} is in {count} {what}; it can be in one.")
        used = {*self.record, *(name for rule in self.values for name in rule.strategies)}
        if "most_trusted_source" in used and not self.source_ranking:
            raise ValueError("most_trusted_source needs source_ranking to list the sources by trust.")
        return self
