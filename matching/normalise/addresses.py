"""Normalise streets, postcodes and countries."""

import polars as pl

from matching.normalise.text import Parts, replace_words
from matching.normalise.vocabulary import Vocabulary

_BRITISH = r"[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}"
_CANADIAN = r"[a-z]\d[a-z] ?\d[a-z]\d"
# Five digits are a postcode only after a street that has its own number, and not as the number of a box or suite.
_IN_AN_ADDRESS = rf"^(.+?) ({_BRITISH}|{_CANADIAN})\b(.*)$"
_DIGITS_IN_AN_ADDRESS = r"^(.*\d.*?) (\d{5}(?: \d{4})?)\b(\D*)$"
_NOT_A_POSTCODE = r"\b(?:box|suite|ste|unit|apt|postfach) \d{5}\b\D*$"


def street(values: pl.Series, vocabulary: Vocabulary) -> Parts:
    """Give street words one spelling, and split off a postcode that was written in the address."""
    text, found = vocabulary.folded(values), pl.repeat(None, len(values), dtype=pl.String, eager=True)
    for pattern in (_IN_AN_ADDRESS, _DIGITS_IN_AN_ADDRESS):
        holds = text.str.contains(pattern) & found.is_null() & ~text.str.contains(_NOT_A_POSTCODE)
        if len(rows := holds.arg_true()):
            found = found.scatter(rows, text.gather(rows).str.extract(pattern, 2))
            text = text.scatter(rows, text.gather(rows).str.replace(pattern, "$1$3"))
    text = replace_words(text.str.replace_all(r"\B(?:strasse|str)\b", " str"), vocabulary.spellings("street_words"))
    code = _postcode(found)
    return {"": text, "flat": text.str.extract(r"\b(?:flat|apt) (\w+)"), "postcode": code, "outward": outward(code)}


def house_number(street: pl.Series) -> pl.Series:
    return street.str.extract(r"\b(\d+)[a-z]?\b")


def postcode(values: pl.Series, vocabulary: Vocabulary) -> Parts:
    return {"": _postcode(vocabulary.folded(values))}


def _postcode(folded: pl.Series) -> pl.Series:
    code = folded.str.replace(rf"^.+ ({_BRITISH}|{_CANADIAN})\b.*$", "$1")
    code = code.str.replace(r"^.*\p{L}.* (\d{5})\b.*$", "$1").str.replace(r"^(\d{5}) ?\d{4}$", "$1")
    return code.str.replace_all(" ", "", literal=True)


def outward(code: pl.Series) -> pl.Series:
    """The part of a postcode that names its area: a British outward code, or else the first three characters."""
    return code.str.extract(r"^([a-z]{1,2}\d[a-z\d]?)(?:\d[a-z]{2})?$").fill_null(code.str.head(3))


def country(values: pl.Series, vocabulary: Vocabulary) -> Parts:
    return {"": vocabulary.folded(values).replace(vocabulary.spellings("countries"))}
