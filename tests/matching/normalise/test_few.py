"""Cleaning skips steps where it has few values. That must never change what comes out."""

import random

import polars as pl
import pytest

from matching.io import Formats
from matching.normalise import FieldSettings, Placeholders, normalise_values
from matching.normalise.few import FEW, surely_lack

PIECES = (  # noqa: SIM905
    "Norcross|O'Neil|MÜLLER|St.|S.A.R.L.|GmbH & Co. KG|Ltd|s a|The|c/o|t/a|(old)|DO NOT USE|zzz|branch|Sundry|vendor|"
    "Mr|van der|Jr|Anne-Marie|12|007|3a|1st|fl|apt|#4|PO Box|Rue|Street|Hauptstr.|N|AB1 2CD|10115|D-|+44|(0)113|"
    "496 0120|ext. 5|a@b.com|,|;|-|/|n/a|株式会社|東京|ООО|II|Germany|\t|x_y|1.0"
).split("|")


@pytest.mark.parametrize(
    "kind", ["text", "company_name", "person_name", "street", "postcode", "country", "phone", "email", "vat_number"]
)
def test_a_value_is_cleaned_alone_as_it_is_among_many(kind):
    chance, field = random.Random(kind), FieldSettings(name="f", type=kind)
    values = ["", *dict.fromkeys(" ".join(chance.choices(PIECES, k=chance.randint(1, 4))) for _ in range(4 * FEW))]

    def cleaned(some):
        return normalise_values(pl.Series(some), field, Placeholders(), Formats()).frame.rows()

    assert [cleaned([value])[0] for value in values[:60]] == cleaned(values)[:60]


@pytest.mark.parametrize(
    ("value", "pattern"),
    [("é", r"^\pL$"), ("a", r"[\p{L}&&[^b]]"), ("a", "[[:alpha:]]"), ("a b", r"\<b"), ("東", r"\p{Han}")],
)
def test_a_pattern_that_python_reads_otherwise_is_left_to_polars(value, pattern):
    assert pl.Series([value]).str.contains(pattern).item()
    assert not surely_lack(pl.Series([value]), pattern)
