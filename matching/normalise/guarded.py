"""Tell a change to a bank account or tax id from another spelling of it, and know a record that replaces another."""

from collections.abc import Iterable, Sequence

import polars as pl

from matching.io import find_column
from matching.normalise import companies, identifiers
from matching.normalise.placeholders import find_placeholders
from matching.normalise.settings import FieldSettings
from matching.normalise.text import compact, fold
from matching.normalise.vocabulary import Vocabulary

BANK_DETAILS = ("iban", "account", "holder")
"""The kinds of guarded column that make up a bank account. The others are vat_number, national_id and other."""
_LONGEST_NAME = 200


class Meanings:
    """What some values of a guarded column mean. No rule set has a say, as a clean-up could hide a change."""

    def __init__(self, kind: str, values: Iterable[str]) -> None:
        cells = pl.Series("cell", list({"", *values}), pl.String).to_frame()
        parts = cells.with_columns(part=pl.col("cell").str.split(" | ")).explode("part")
        parts = parts.with_columns(**_read(kind, parts["part"].fill_null(""))).filter(pl.col("code") != "")
        meant = parts.group_by("cell").agg(pl.col("code", "country").drop_nulls().unique().sort().str.join("|"))
        self._meant = {cell: (code, country) for cell, code, country in meant.iter_rows()}

    def is_blank(self, value: str) -> bool:
        return value not in self._meant

    def are_same(self, one: str, other: str) -> bool:
        """Whether two of the values are one. A VAT number may leave its country out."""
        (code, country), (other_code, other_country) = (self._meant.get(value, ("", "")) for value in (one, other))
        return code == other_code and (country == other_country or not (country and other_country))


def _read(kind: str, text: pl.Series) -> dict[str, pl.Expr]:
    code, country = compact(text), pl.lit(None, pl.String)
    cleaned = code
    if kind == "vat_number":
        parts = identifiers.vat_number(text, Vocabulary())
        cleaned, country = parts[""], pl.lit(parts["country"])
    elif kind in ("iban", "national_id", "account"):
        cleaned = identifiers.national_id(text, Vocabulary())[""]
    elif kind == "holder":
        named = pl.DataFrame(companies.company_name(text, Vocabulary())).fill_null("")
        cleaned = compact(named.select(pl.concat_str(pl.all())).to_series())
    # What a cleaner cannot read is no blank: it could still be paid to.
    read = pl.when(pl.lit(cleaned) != "").then(cleaned).otherwise(code)
    return {"code": pl.when(find_placeholders(text, "text")).then(pl.lit("")).otherwise(read), "country": country}


def likenesses(values: pl.DataFrame, fields: Sequence[FieldSettings]) -> pl.DataFrame:
    """Two keys for each record, from the columns of `values` that the fields read. They must hold no guarded one.

    Records with one `name` may be one party: a company by its name, and anything else by its name and street.
    Records with one `whole` differ in nothing that is compared. A record without a name has a blank `name`.
    """

    def text(field: FieldSettings) -> pl.Series:
        columns = filter(None, (find_column(values.columns, name) for name in field.read_from))
        joined = pl.concat_str(pl.repeat("", values.height), *(values[name] for name in columns), separator=" ")
        return pl.select(joined).to_series()

    beside: Sequence[FieldSettings]
    first, streets = fields[0], [field for field in fields[1:] if field.type == "street"]
    if first.type == "company_name":
        name, beside = companies.company_name(text(first), Vocabulary())[""].fill_null(""), []
    else:
        name, beside = fold(text(first)), streets[:1] or fields[1:]
    named = pl.concat_str(pl.lit(name), *(compact(text(field)) for field in beside), separator="|")
    return pl.select(
        name=pl.when(pl.lit(name) != "").then(named.str.head(_LONGEST_NAME)).otherwise(pl.lit("")),
        whole=pl.concat_str([compact(text(field)) for field in fields], separator="|"),
    )
