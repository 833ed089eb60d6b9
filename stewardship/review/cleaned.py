"""Whether values that are written differently are equal once the rules have cleaned them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from matching.io import Records, find_column
from matching.normalise import FieldSettings, normalise
from matching.rules import RuleSet
from stewardship.entities.models import Membership
from stewardship.review.digests import OPTIONAL_PART, digests_of, stored_parts
from stewardship.runs.models import Run


@dataclass(frozen=True)
class Cleaned:
    """Some fields of a few records, which go by their positions."""

    parts: Mapping[str, Sequence[Mapping[str, object]]]
    """By field and record, the cleaned value under the name "" and each of its parts, or hashes of them."""
    fields: Mapping[str, str]
    """The field that reads each column."""

    @classmethod
    def of(
        cls, values: Sequence[Mapping[str, str]], sources: Sequence[str], rules: RuleSet, columns: Collection[str]
    ) -> "Cleaned":
        """Clean the fields that read any of `columns`. Each takes milliseconds, however few the records are."""
        names = list(values[0]) if values else []
        fields = [field for field in rules.fields if set(columns_of(field, names)).intersection(columns)]
        if not (values and fields):
            return cls({}, {})
        read = {column: field.name for field in fields for column in columns_of(field, names)}
        texts = pl.DataFrame({column: [own.get(column, "") for own in values] for column in read})
        records = Records(pl.DataFrame({"source": sources, "table": sources}), texts)
        normalised = normalise(records, fields, rules.placeholders, rules.formats_of(set(sources)))

        def parts(field: FieldSettings) -> list[dict[str, str | None]]:
            own = stored_parts(field)
            by_part = [normalised.text(reference).to_list() for reference in own.values()]
            return [dict(zip(own, row, strict=True)) for row in zip(*by_part, strict=True)]

        return cls({field.name: parts(field) for field in fields}, read)

    @classmethod
    def by_run(cls, run: Run, members: Sequence[Membership]) -> "Cleaned | None":
        """Every field as the run cleaned it, which costs next to nothing. Mostly None for records not in doubt."""
        if (parts := digests_of(run, [member.version_id for member in members])) is None:
            return None
        return cls(parts, {name: field.name for field in run.rules.fields for name in columns_of(field, run.columns)})

    def is_blank(self, field: str | None, at: int) -> bool:
        """Whether a value cleans to nothing, as a placeholder does."""
        return field is not None and field in self.parts and not self.parts[field][at][""]

    def are_equal(self, field: str | None, one: int, other: int) -> bool:
        """False for a field that was not cleaned, and for values that clean to nothing."""
        if field is None or field not in self.parts:
            return False
        ours, theirs = self.parts[field][one], self.parts[field][other]
        differing = (part for part in ours if ours[part] != theirs[part])
        return bool(ours[""]) and all(part == OPTIONAL_PART and not (ours[part] and theirs[part]) for part in differing)


def columns_of(field: FieldSettings, columns: list[str]) -> list[str]:
    return [find_column(columns, name) or name for name in field.read_from]
