"""Normalise identifiers: VAT numbers, bank accounts, national ids, and codes of no known kind."""

import polars as pl

from matching.normalise.text import Parts, compact
from matching.normalise.vocabulary import Vocabulary


def identifier(values: pl.Series, vocabulary: Vocabulary) -> Parts:
    return {"": compact(vocabulary.whole(values))}


vat_number = iban = national_id = identifier
