"""Tell whether values are valid for a field type. Each distinct value is judged once, and by columns."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from matching.io import Formats, number_readings
from matching.normalise import dates
from matching.normalise.check_digits import passes
from matching.normalise.coordinates import coordinates
from matching.normalise.countries import country_names
from matching.normalise.identifiers import PREFIXED, PREFIXED_AND_SHAPED, bare_code, vat_number
from matching.normalise.text import compact
from matching.normalise.vocabulary import Vocabulary

_ATOM = r"[^\s@<>(),;:\"\[\].]+"
_EMAIL = rf"^{_ATOM}(?:\.{_ATOM})*@" + r"(?:[\p{L}\d](?:[\p{L}\d-]*[\p{L}\d])?\.)+\p{L}[\p{L}\d-]+$"
_EXTENSION = r"(?i)\W*(?:x|ext|extn|extension|#)\W*\d+\W*$"
_LONGEST_IBAN = 34
_USUAL_EMAIL = r"^[a-zA-Z0-9_+-]+(?:\.[a-zA-Z0-9_+-]+)*@(?:[a-zA-Z0-9]+(?:-[a-zA-Z0-9]+)*\.)+[a-zA-Z]{2,}$"
_USUAL_PHONE = r"^[+(]?0{0,2}[1-9](?:[ ().-]{0,2}[0-9]){5,14}$"
_USUAL_POSTCODE = r"^(?:[a-zA-Z]{1,2}[0-9][0-9a-zA-Z]?|[0-9]{2,6})(?:[ -]?[0-9a-zA-Z]{1,4})?$"


@dataclass(frozen=True)
class Check:
    noun: str
    """What a valid value is, to follow "is not"."""
    test: Callable[[pl.Series, Vocabulary], pl.Series]
    exact: Callable[[pl.Series, Vocabulary], pl.Series] | None = None
    """A further test of the values that pass, which takes a library call for each."""
    between: str = r" \| "
    """Matches what parts several values in one cell. Each must be valid."""
    usual: str | None = None
    """Matches the usual way to write a value, and nothing that fails `test`. One scan then settles most values."""


def validity(
    values: pl.Series, type_name: str, vocabulary: Vocabulary | None = None, *, exact: bool = False
) -> pl.Series:
    """Whether each value is valid for a type. It is null for a blank, and true for any text of a type with no check.

    A placeholder is judged as any other value. `exact` adds the check digits of VAT numbers and the lengths of each
    country's phone numbers, which take some 20 microseconds for each distinct value.
    """
    if (check := CHECKS.get(type_name)) is None:
        return values.str.strip_chars().replace("", None) != ""
    words = vocabulary or Vocabulary()
    if check.usual is None or exact:
        return _judged(values, check, words, exact=exact)
    is_valid = values.str.contains(check.usual)
    rest = (~is_valid).arg_true()
    return is_valid.scatter(rest, _judged(values.gather(rest), check, words, exact=False)) if len(rest) else is_valid


def _judged(values: pl.Series, check: Check, words: Vocabulary, *, exact: bool) -> pl.Series:
    text = values.str.strip_chars().replace("", None)
    parts = text.drop_nulls().unique().to_frame("cell")
    parts = parts.with_columns(part="cell")
    if parts["cell"].str.contains(check.between).any():
        pieces = pl.col("cell").str.replace_all(check.between, "\0").str.split("\0")
        parts = parts.with_columns(part=pieces).explode("part").with_columns(pl.col("part").str.strip_chars())
        # A separator may end a list.
        parts = parts.filter((pl.col("part") != "") | (pl.col("part") == "").all().over("cell"))
    is_valid = check.test(parts["part"], words).fill_null(False)
    if exact and check.exact and len(rows := is_valid.arg_true()):
        is_valid = is_valid.scatter(rows, check.exact(parts["part"].gather(rows), words))
    return ~text.is_in(parts["cell"].filter(~is_valid).implode())


def _iban(values: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    code = bare_code(values, vocabulary)
    is_valid = code.str.contains(_iban_shapes())
    shaped = code.filter(is_valid)
    if shaped.is_empty():
        return is_valid
    # Leading zeros change no remainder, and give every code the same length.
    moved = (shaped.str.slice(4) + shaped.str.head(4)).str.pad_start(_LONGEST_IBAN, "0")
    characters = np.frombuffer(moved.str.join("").item().encode(), np.uint8).reshape(-1, _LONGEST_IBAN)
    remainder = np.zeros(len(shaped), np.int32)
    for at in range(_LONGEST_IBAN):
        place = characters[:, at].astype(np.int32)
        is_letter = place >= ord("a")
        remainder = np.where(is_letter, remainder * 100 + place - ord("a") + 10, remainder * 10 + place - ord("0")) % 97
    return is_valid.scatter(is_valid.arg_true(), pl.Series(remainder == 1))


@cache
def _iban_shapes() -> str:
    """A pattern for the IBANs of every country in the registry."""
    from stdnum import numdb

    classes = {"n": "[0-9]", "a": "[a-z]", "c": "[a-z0-9]"}
    shapes = (
        country.lower() + "[0-9]{2}" + re.sub(r"(\d+)!([nac])", lambda m: f"{classes[m[2]]}{{{m[1]}}}", about["bban"])
        for _, country, _, about, _ in numdb.get("iban").prefixes
    )
    return f"^(?:{'|'.join(shapes)})$"


def _vat_number(values: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    """A number with a country's prefix has that country's shape. One without could be any country's."""
    code = bare_code(values, vocabulary).str.replace(r"^(che|no)(\d{9})(?:mwst|tva|iva|mva)$", "$1$2")
    could_be = code.str.contains(r"^[a-z0-9]{6,20}$")
    return code.str.contains(PREFIXED_AND_SHAPED).zip_with(code.str.contains(PREFIXED), could_be)


def _vat_check_digits(values: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    parts = vat_number(values, vocabulary)
    numbers = zip(parts[""], parts["country"], strict=True)
    return pl.Series([not country or passes(f"{country}.vat", number) for number, country in numbers])


def _phone(values: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    number = values.str.replace(_EXTENSION, "").str.replace(r"(?i)^(?:tel|phone|fax|mob|mobile)\b[\s.:]*", "")
    digits = number.str.count_matches(r"\d")
    # A slash may part two whole numbers.
    fits = digits.is_between(6, 17) | (number.str.contains("/", literal=True) & digits.is_between(6, 34))
    return number.str.contains(r"^[\d\s()./+\p{Pd}]+$") & number.str.contains("[1-9]") & fits


def _phone_lengths(values: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    from phonenumbers import is_possible_number_string

    def fits(number: str) -> bool:
        return not number.startswith("+") or "/" in number or is_possible_number_string(number, "ZZ")

    return pl.Series(list(map(fits, values)))


def _email(values: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    return values.str.replace(r"^.*<(.+@.+)>$", "$1").str.strip_prefix("mailto:").str.contains(_EMAIL)


def _country(values: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    name = vocabulary.folded(values)
    is_common = name.is_in(list(vocabulary.spellings("countries")))
    return is_common if is_common.all() else is_common | name.is_in(list(country_names()))


def _date(values: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    return dates.read_moments(values, None).dt.year().is_between(1000, 9999)


def _number(values: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    return pl.select(pl.coalesce(*number_readings(values).values())).to_series().is_not_null()


def _postcode(values: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    code = compact(values)
    return code.str.contains(r"^[a-z0-9]{2,10}$") & code.str.contains("[0-9]")


CHECKS = {
    "iban": Check("an IBAN", _iban),
    "vat_number": Check("a VAT number", _vat_number, _vat_check_digits),
    "national_id": Check(
        "a national id or company number", lambda values, words: bare_code(values, words).str.contains(r"^\w{4,30}$")
    ),
    "country": Check("a country", _country),
    "postcode": Check("a postcode", _postcode, usual=_USUAL_POSTCODE),
    "email": Check("an e-mail address", _email, between=r"[;|,\n]", usual=_USUAL_EMAIL),
    "phone": Check("a phone number", _phone, _phone_lengths, between=r"[;|,\n]| / | or ", usual=_USUAL_PHONE),
    "date": Check("a date", _date),
    "datetime": Check("a date and time", _date),
    "time": Check("a time of day", lambda values, _: dates.time(values, Formats())[""].str.contains(":")),
    "number": Check("a number", _number),
    "coordinates": Check(
        "a latitude and longitude", lambda values, words: coordinates(values, words)[""].is_not_null()
    ),
}
"""The field types whose values can be wrong in themselves."""
