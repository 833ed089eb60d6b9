import random

import polars as pl
import pytest
from stdnum import iban, luhn
from stdnum.iso7064 import mod_11_10

from matching.normalise import recognise_identifier
from tests.matching.compare.graded import parts_of


@pytest.mark.parametrize(
    ("written", "number", "country"),
    [
        ("GB 012 3456 82", "12345682", "gb"),
        ("12345682.0", "12345682", None),
        ("VAT No. GB012345682", "12345682", "gb"),
        ("USt-IdNr.: DE 136 695 976", "136695976", "de"),
        ("CHE-107.787.577 MWST", "107787577", "ch"),
        ("EL094259216", "94259216", "gr"),
        ("ESB58378431", "b58378431", "es"),
        ("B-58378431", "b58378431", None),
        *((word, None, None) for word in ("exempt", "applied for 2021", "DE999999999", "NL000000000B01", "12")),
    ],
)
def test_a_vat_number_is_split_from_its_country(written, number, country):
    assert parts_of("vat_number", written, "", "country") == (number, country)


@pytest.mark.parametrize(
    ("kind", "written", "expected"),
    [
        ("iban", "IBAN: GB82 WEST 1234 5698 7654 32", "gb82west12345698765432"),
        ("iban", "pays by cheque", None),
        ("national_id", "078-05-1120", "78051120"),
        ("national_id", "***-**-1120", None),
        ("national_id", "TINMRA85T10A562S", "tinmra85t10a562s"),
        ("identifier", "0012.0", "00120"),
    ],
)
def test_other_identifiers_are_normalised(kind, written, expected):
    assert parts_of(kind, written, "") == (expected,)


def digits(size, count=40):
    chance = random.Random(size)
    return ["".join(chance.choices("123456789", k=size)) for _ in range(count)]


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([f"DE{iban.calc_check_digits(f'DE00{body}')}{body}" for body in digits(18)], "iban"),
        ([f"DE{body}" for body in digits(9)] + ["none", "exempt", ""], "vat_number"),
        ([body + mod_11_10.calc_check_digit(body) for body in digits(8)], "vat_number"),
        ([body + luhn.calc_check_digit(body) for body in digits(8)], "national_id"),
        ([f"{body[:3]}-{body[3:5]}-{body[5:]}" for body in digits(9)], "national_id"),
        *((digits(size), None) for size in range(4, 15)),
        ([str(100_000_000 + at) for at in range(40)], None),
        ([f"DE{at:09}" for at in range(1, 40)], None),
        (["Leeds", "York"], None),
        ([], None),
    ],
)
def test_a_column_is_recognised_by_shape_and_check_digits(values, expected):
    assert recognise_identifier(pl.Series(values, dtype=pl.String)) == expected
