"""Normalise phone numbers and e-mail addresses."""

from functools import cache

import polars as pl

from matching.normalise.text import Parts, fold_letters

_DOTLESS_DOMAINS = r"@(?:gmail|googlemail)\.com$"


def phone(values: pl.Series) -> Parts:
    """The final ten digits of the national number, and the country where the number states it."""
    text = fold_letters(values).str.replace(r"(\d)\W*(?:x|ext|extn|extension|#)\W*\d+\W*$", "$1")
    digits = text.str.replace(r"^(\d+)\.0$", "$1").str.replace_all(r"[^0-9+]+", "")
    abroad = digits.str.contains(r"^(?:\+|00)[1-9]\d{7}")
    digits = digits.str.replace_all("+", "", literal=True).str.strip_chars_start("0")
    number = pl.DataFrame({"digits": digits, "abroad": abroad}).with_columns(
        country=pl.when("abroad").then(pl.col("digits").str.extract(_calling_codes()))
    )
    national = number.select(pl.col("digits").str.slice(pl.col("country").str.len_bytes().fill_null(0))).to_series()
    national = national.str.strip_chars_start("0").str.tail(10)
    return {"": national, "country": number["country"], "all": national}


def email(values: pl.Series) -> Parts:
    address = mailbox(values, everywhere=False)
    return {"": address, "all": address}


def local_number(national: pl.Series) -> pl.Series:
    return national.str.tail(7)


def domain(address: pl.Series) -> pl.Series:
    return address.str.extract(r"@[^@]+$", 0).str.slice(1)


def user(address: pl.Series) -> pl.Series:
    return address.str.extract(r"^([^@]+)@")


def mailbox(values: pl.Series, *, everywhere: bool) -> pl.Series:
    """An address in lower case, without dots and +tag where they do not change the mailbox."""
    address = fold_letters(values).str.replace(r"^.*<(.+@.+)>.*$", "$1").str.replace_all(r"^\s*mailto:|\s+", "")
    rows = address.str.contains("@" if everywhere else _DOTLESS_DOMAINS).arg_true()
    chosen = address.gather(rows)
    name = chosen.str.replace(r"[+@].*$", "").str.replace_all(".", "", literal=True)
    host = chosen.str.extract(r"(@[^@]*)$").replace("@googlemail.com", "@gmail.com")
    return address.scatter(rows, name + host) if len(rows) else address


@cache
def _calling_codes() -> str:
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

    return f"^({'|'.join(map(str, COUNTRY_CODE_TO_REGION_CODE))})"
