"""The table of standard forms for golden values. Each gives null for a value that it cannot read."""

from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from matching.normalise import Column, country_codes, read_moments


@dataclass(frozen=True)
class Form:
    title: str
    write: Callable[[pl.Series, pl.Series], pl.Series]
    """Takes values and, for each, its record's country or its source's date order."""


def _only(values: pl.Series, where: pl.Series) -> pl.Series:
    return pl.select(pl.when(where).then(values)).to_series()


def _date(values: pl.Series, orders: pl.Series) -> pl.Series:
    # The century of a two-digit year is a guess, which must not be written back as a fact.
    column = Column.of(_only(values, values.str.contains(r"\d{4}")))
    text, written = column.values, pl.repeat(None, len(values), dtype=pl.String, eager=True)
    for order in orders.unique():
        moment = pl.lit(read_moments(text, order))
        zone = pl.when(text.str.contains(r"(?i):\d\d[\d.,]* ?(?:z|utc|gmt|[+-]\d\d:?\d*)\s*$")).then(pl.lit("Z"))
        timed = pl.concat_str(moment.dt.to_string("%Y-%m-%dT%H:%M:%S"), zone.otherwise(pl.lit("")))
        is_timed = (moment.dt.time() != pl.time(0)) | zone.is_not_null()
        iso = pl.select(pl.when(is_timed).then(timed).otherwise(moment.dt.to_string("%Y-%m-%d"))).to_series()
        written = column.spread(iso).zip_with(orders == order, written)
    return written


def _iban(values: pl.Series, _: pl.Series) -> pl.Series:
    code = values.str.to_uppercase().str.replace_all(r"^\s*IBAN\W*|[\s.-]", "")
    return _only(code, code.str.contains(r"^[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}$"))


def _email(values: pl.Series, _: pl.Series) -> pl.Series:
    address = values.str.strip_chars().str.to_lowercase()
    return _only(address, address.str.contains(r"^[^\s@]+@[^\s@]+$"))


def _phone(values: pl.Series, countries: pl.Series) -> pl.Series:
    """Write numbers by libphonenumber's metadata, a country at a time. Its parser would take a call for each."""
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE as REGIONS

    # An extension, a remark or a second number would be lost.
    bare = _only(values, values.str.contains(r"^[\s(]*\+?[\d\s()./\p{Pd}]+$")).str.replace_all(r"[^\d+]", "")
    abroad = bare.str.extract_groups(rf"^(?:\+|00)(?<code>{'|'.join(map(str, REGIONS))})(?<rest>\d+)$").struct.unnest()
    code_of = {region: str(code) for code, regions in REGIONS.items() for region in regions}
    numbers = pl.DataFrame(
        {
            "code": abroad["code"].fill_null(countries.replace_strict(code_of, default=None, return_dtype=pl.String)),
            "digits": abroad["rest"].fill_null(bare),
            "is_abroad": abroad["code"].is_not_null(),
        }
    )
    written = pl.repeat(None, len(values), dtype=pl.String, eager=True)
    for (code,), some in numbers.with_row_index().drop_nulls().partition_by("code", as_dict=True).items():
        written.scatter(some["index"], f"+{code}" + _national(some["digits"], some["is_abroad"], int(code)))
    return written


def _national(digits: pl.Series, is_abroad: pl.Series, code: int) -> pl.Series:
    """The numbers without their trunk prefix, or null for those that the numbering plan of a calling code lacks."""
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE, PhoneMetadata

    found = (PhoneMetadata.metadata_for_region_or_calling_code(code, one) for one in COUNTRY_CODE_TO_REGION_CODE[code])
    plans = [plan for plan in found if plan]
    shapes = (plan.general_desc.national_number_pattern or "" for plan in plans if plan.general_desc)
    fits, trunk = f"^(?:{'|'.join(shapes)})$", plans[0].national_prefix or ""
    short = digits.str.strip_prefix(trunk)
    # Where numbers are dialled with a 0, one without it may lack its area code, or start with the country's.
    may_stand = is_abroad | (trunk != "0")
    whole = _only(digits, may_stand & digits.str.contains(fits))
    return _only(short, digits.str.starts_with(trunk) & short.str.contains(fits)).fill_null(whole)


ISO_DATE, E164 = "iso_date", "e164"
FORMS = {
    "iso_country": Form("Country as its ISO code: DE", lambda values, _: country_codes(values)),
    ISO_DATE: Form("ISO date: 2020-12-31", _date),
    E164: Form("E.164 phone number: +49301234567", _phone),
    "compact_iban": Form("IBAN in capitals, without spaces", _iban),
    "lower_case_email": Form("E-mail address in lower case", _email),
}
