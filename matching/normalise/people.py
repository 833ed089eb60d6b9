"""Normalise the names of people, and their sex."""

import polars as pl

from matching.normalise.text import Parts
from matching.normalise.vocabulary import Vocabulary

_TITLES = r"^(?:(?:mr|mrs|ms|miss|mx|dr|prof|sir|dame|rev|herr|frau|mme|mlle) )+"
_GENERATIONS = {"jr": "jr", "jnr": "jr", "junior": "jr", "sr": "sr", "snr": "sr", "senior": "sr"}
_GENERATION = rf" ({'|'.join(_GENERATIONS)}|ii|iii|iv)\b"


def person_name(values: pl.Series, vocabulary: Vocabulary) -> Parts:
    """Drop titles such as Dr, and split the name into its parts."""
    folded = vocabulary.folded(values)
    name = folded.str.replace(_TITLES, "").str.replace(_GENERATION, "")
    return {
        "": name,
        "given": name.str.extract(r"^(\S+) "),
        "middle": name.str.extract(r" (.+) "),
        "surname": name.str.extract(r"(\S+)$"),
        "generation": folded.str.extract(_GENERATION).replace(_GENERATIONS),
        "sex": folded.str.extract(r"^(mrs?) ").replace({"mr": "m", "mrs": "f"}),
    }


def sex(values: pl.Series, vocabulary: Vocabulary) -> Parts:
    return {"": vocabulary.folded(values).str.head(1)}
