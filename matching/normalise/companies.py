"""Normalise the names of companies."""

import polars as pl

from matching.normalise.text import Parts, replace_words
from matching.normalise.vocabulary import Vocabulary


def company_name(values: pl.Series, vocabulary: Vocabulary) -> Parts:
    """Drop a leading "the", give common words one spelling, and split off the legal form."""
    forms = vocabulary.spellings("legal_forms")
    # "S. A. R. L." folds to single letters.
    forms = forms | {" ".join(form): form for form in forms.values() if " " not in form and len(form) <= 4}
    name = vocabulary.folded(values).str.replace("^the ", "")
    stem = name.str.replace(f" (?:{'|'.join(forms)})$", "")
    ending = pl.select(pl.lit(name).str.slice(pl.lit(stem).str.len_chars() + 1)).to_series()
    stem = replace_words(stem, vocabulary.spellings("company_words"))
    return {"": stem, "legal_form": ending.replace(forms), "alias": stem.str.extract(" trading as (.+)")}


def is_dummy(names: pl.Series, vocabulary: Vocabulary) -> pl.Series:
    """Which normalised names are those of accounts that stand for no one company, such as one-time vendors."""
    return names.str.contains(r"\bone time vendor\b")
