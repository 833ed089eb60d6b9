"""Normalise the names of people and companies. Both functions take folded text."""

import polars as pl

from matching.normalise.text import Parts, replace_words, spellings

_TITLES = r"^(?:(?:mr|mrs|ms|miss|mx|dr|prof|sir|dame|rev|herr|frau|mme|mlle) )+"
_GENERATIONS = {"jr": "jr", "jnr": "jr", "junior": "jr", "sr": "sr", "snr": "sr", "senior": "sr"}
_GENERATION = rf" ({'|'.join(_GENERATIONS)}|ii|iii|iv)\b"


def person_name(folded: pl.Series) -> Parts:
    """Drop titles such as Dr, and split off a generation such as Jr."""
    name = folded.str.replace(_TITLES, "")
    return {"": name.str.replace(_GENERATION, ""), "generation": name.str.extract(_GENERATION).replace(_GENERATIONS)}


def company_name(folded: pl.Series) -> Parts:
    """Drop a leading "the", give common words one spelling, and split off the legal form."""
    forms = spellings("legal_forms")
    # "S. A. R. L." folds to single letters.
    forms = forms | {" ".join(form): form for form in forms.values() if " " not in form and len(form) <= 4}
    name = folded.str.replace("^the ", "")
    stem = name.str.replace(f" (?:{'|'.join(forms)})$", "")
    ending = pl.select(pl.lit(name).str.slice(pl.lit(stem).str.len_chars() + 1)).to_series()
    stem = replace_words(stem, spellings("company_words"))
    return {"": stem, "legal_form": ending.replace(forms)}
