"""Whether records are what someone was looking for, whatever the rules make of so few values."""

import polars as pl

from matching.normalise import NormalisedRecords, fold
from matching.search import code_cores, near_word

_IDENTIFIERS = ("identifier", "vat_number", "national_id", "iban")
_MOST_WORDS = 30
_LOCAL = 7
"""The digits at the end of a phone number that no way of writing it leaves out."""


def number_terms(normalised: NormalisedRecords) -> dict[str, pl.Series]:
    """For each field of identifiers or phone numbers, what all spellings of a value share."""
    terms = {}
    for name, field in normalised.fields.items():
        if field.type in _IDENTIFIERS:
            terms[name] = code_cores(normalised.text(name))
        elif field.type == "phone":
            every = normalised.text(f"{name}.all")
            several = every.str.contains(" ", literal=True)
            ends = every.filter(several).str.replace_all(rf"\d*(\d{{{_LOCAL}}})\b", "$1")
            terms[name] = every.str.tail(_LOCAL).scatter(several.arg_true(), ends)
    return terms


def slips_from(one: NormalisedRecords, others: NormalisedRecords) -> pl.Series:
    """For each of the others, how many of one record's words it has only with a typing error.

    It is null for a record that lacks any of them, unless it has one of the record's identifiers.
    """
    ours, theirs = number_terms(one), number_terms(others)
    has_identifier, slips = pl.repeat(False, len(others), eager=True), list[pl.Series]()
    for name, field in one.fields.items():
        if (value := one.text(name).item()) is None:
            continue
        numbers = (ours[name].item() or "").split() if name in ours else []
        is_same = pl.repeat(False, len(others), eager=True)
        for number in numbers:
            is_same |= theirs[name].str.split(" ").list.contains(number).fill_null(False)
        has_identifier |= is_same & (field.type in _IDENTIFIERS)
        # Cleaning drops or shortens words such as Limited and Street, but not their misspellings.
        text = fold((others.text(name) + " " + others.text(f"{name}.original")).fill_null(""))
        for word in fold(pl.Series([value])).item().split()[:_MOST_WORDS]:
            is_exact = is_same | (" " + text + " ").str.contains(f" {word} ", literal=True)
            is_near = pl.when(text.str.contains(near_word(word))).then(1)
            slips.append(pl.select(pl.when(is_exact).then(0).otherwise(is_near)).to_series())
    total = sum(slips[1:], slips[0]) if slips else pl.repeat(None, len(others), dtype=pl.Int32, eager=True)
    return pl.select(slips=pl.when(has_identifier).then(0).otherwise(total)).to_series()
