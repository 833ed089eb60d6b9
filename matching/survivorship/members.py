"""Source records as survivorship reads them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from matching.core import Ints, threaded
from matching.io import Formats, Records, Roles, find_column
from matching.normalise import Column, FieldSettings, Placeholders, country_codes, find_placeholders, read_moments
from matching.survivorship.conditions import TESTS
from matching.survivorship.forms import E164, FORMS
from matching.survivorship.settings import Condition, StandardForm


@dataclass(frozen=True)
class Members:
    """Records, with the settings that say how to read them."""

    records: Records
    roles: Roles
    fields: Sequence[FieldSettings]
    placeholders: Placeholders
    formats: Mapping[str, Formats]

    def at(self, rows: Ints) -> "Members":
        return replace(self, records=Records(self.records.ids[rows], self.records.values[rows]))

    def named(self, names: Sequence[str]) -> list[str]:
        """Columns as the records spell them."""
        return [find_column(self.records.values.columns, name) or name for name in names]

    @cached_property
    def readers(self) -> dict[str, FieldSettings]:
        """By column, the first field that reads it."""
        return {name: field for field in reversed(self.fields) for name in self.named(field.read_from)}

    @cached_property
    def real(self) -> pl.DataFrame:
        """Like the records' values: whether each is neither blank nor a placeholder."""
        return pl.DataFrame(threaded(self._is_real, self.records.values, len(self.records)))

    def text(self, column: str, rows: pl.Series) -> pl.Series:
        """Some records' values, empty where they are placeholders."""
        values = self.records.values[column].gather(rows).str.strip_chars()
        return values.set(~self.real[column].gather(rows), "")

    def times(self, dates: Sequence[str]) -> pl.DataFrame:
        """When each record was `created` and `updated`."""
        ids, roles = self.records.ids, self.roles
        if dates:
            names = dict.fromkeys(self.named([*dates, *filter(None, (roles.created, roles.updated))]))
            given = (self.records.values[name] for name in names)
            moments = pl.DataFrame(self._moments(text, find_placeholders(text, "date")) for text in given)
            return pl.DataFrame({"created": moments.min_horizontal(), "updated": moments.max_horizontal()})

        def by_role(role: str | None, loaded: str) -> pl.Series:
            if role is None:
                return ids[loaded]
            text = self.records.column(role)
            return self._moments(text, ~self.real[text.name])

        return pl.DataFrame(
            {"created": by_role(roles.created, "first_loaded"), "updated": by_role(roles.updated, "last_loaded")}
        )

    def passes(self, condition: Condition) -> pl.Series:
        """Which records' values pass a condition's test, whatever their source."""
        test, found = TESTS[condition.test], pl.repeat(False, len(self.records), eager=True)
        for name in self.named(condition.columns):
            text = self.records.values[name]
            firsts = text.arg_unique()
            passing = test.finds(text.gather(firsts), self.real[name].gather(firsts), condition.values)
            found |= text.is_in(text.gather(firsts).filter(passing).implode())
        return ~found if test.is_negated else found

    def judged_by(self, condition: Condition) -> pl.Series:
        if not condition.sources:
            return pl.repeat(True, len(self.records), eager=True)
        wanted, ids = [name.lower() for name in condition.sources], self.records.ids
        return ids["source"].str.to_lowercase().is_in(wanted) | ids["table"].str.to_lowercase().is_in(wanted)

    def in_forms(self, forms: Sequence[StandardForm]) -> dict[str, pl.Series]:
        """The columns that have a standard form, written in it."""
        written = {}
        for form in forms:
            context = self._countries(form) if form.form == E164 else self._date_orders
            for name in self.named(form.columns):
                text = self.records.values[name]
                rows = self._is_real(text).arg_true()
                formed = FORMS[form.form].write(text.gather(rows), context.gather(rows)) if len(rows) else text.clear()
                written[name] = text.clone().scatter(rows, formed.fill_null(text.gather(rows)))
        return written

    def _is_real(self, text: pl.Series) -> pl.Series:
        field = self.readers.get(text.name)
        # A column that no field reads may hold amounts, so its zeros are values.
        kind, own = (field.type, [field.placeholders]) if field else ("number", [])
        return (text.str.strip_chars() != "") & ~find_placeholders(text, kind, self.placeholders, *own)

    @cached_property
    def _date_orders(self) -> pl.Series:
        orders = {table: its.date_order or "dmy" for table, its in self.formats.items()}
        return self.records.ids["table"].replace_strict(orders, default="dmy", return_dtype=pl.String)

    def _moments(self, text: pl.Series, is_blank: pl.Series) -> pl.Series:
        column, month_first = Column.of(text.set(is_blank, None)), self._date_orders == "mdy"
        moments = column.spread(read_moments(column.values, "dmy"))
        if month_first.any():
            moments = column.spread(read_moments(column.values, "mdy")).zip_with(month_first, moments)
        return moments.rename(text.name)

    def _countries(self, form: StandardForm) -> pl.Series:
        usual = pl.repeat(form.country or "", len(self.records), eager=True)
        if form.country_column is None:
            return country_codes(usual)
        given = self.records.column(form.country_column)
        return country_codes(given.zip_with(self._is_real(given), usual))
