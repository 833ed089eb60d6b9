"""Normalise streets, postcodes and countries. Every function takes folded text."""

import polars as pl

from matching.normalise.text import Parts, replace_words, spellings

_BRITISH = r"[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}"
_CANADIAN = r"[a-z]\d[a-z] ?\d[a-z]\d"
# Five digits are a postcode only after a street that has its own number, and not as the number of a box or suite.
_IN_AN_ADDRESS = rf"^(.+?) ({_BRITISH}|{_CANADIAN})\b(.*)$"
_DIGITS_IN_AN_ADDRESS = r"^(.*\d.*?) (\d{5}(?: \d{4})?)\b(\D*)$"
_NOT_A_POSTCODE = r"\b(?:box|suite|ste|unit|apt|postfach) \d{5}\b\D*$"


def street(folded: pl.Series) -> Parts:
    """Give street words one spelling, and split off a postcode that was written in the address."""
    text, found = folded.clone(), pl.repeat(None, len(folded), dtype=pl.String, eager=True)
    for pattern in (_IN_AN_ADDRESS, _DIGITS_IN_AN_ADDRESS):
        holds = text.str.contains(pattern) & found.is_null() & ~text.str.contains(_NOT_A_POSTCODE)
        if len(rows := holds.arg_true()):
            found = found.scatter(rows, text.gather(rows).str.extract(pattern, 2))
            text = text.scatter(rows, text.gather(rows).str.replace(pattern, "$1$3"))
    text = replace_words(text.str.replace_all(r"\B(?:strasse|str)\b", " str"), spellings("street_words"))
    code = postcode(found)[""]
    return {"": text, "postcode": code, "outward": outward(code)}


def house_number(street: pl.Series) -> pl.Series:
    return street.str.extract(r"\b(\d+)[a-z]?\b")


def postcode(folded: pl.Series) -> Parts:
    code = folded.str.replace(rf"^.+ ({_BRITISH}|{_CANADIAN})\b.*$", "$1")
    code = code.str.replace(r"^.*\p{L}.* (\d{5})\b.*$", "$1").str.replace(r"^(\d{5}) ?\d{4}$", "$1")
    return {"": code.str.replace_all(" ", "", literal=True)}


def outward(code: pl.Series) -> pl.Series:
    """The part of a postcode that names its area: a British outward code, or else the first three characters."""
    return code.str.extract(r"^([a-z]{1,2}\d[a-z\d]?)(?:\d[a-z]{2})?$").fill_null(code.str.head(3))


def country(folded: pl.Series) -> Parts:
    return {"": folded.replace(spellings("countries"))}
