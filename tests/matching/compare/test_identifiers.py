import pytest
from stdnum import luhn
from stdnum.iso7064 import mod_11_10

from matching.compare import CONFLICT, EQUAL, PARTIAL, SLIP, UNSTATED
from tests.matching.compare.graded import grades_of


@pytest.mark.parametrize(
    ("kind", "one", "other", "expected"),
    [
        ("vat_number", "GB 012 3456 82", "12345682.0", EQUAL),
        ("vat_number", "DE136695976", "DE136695967", SLIP),
        ("vat_number", "DE136695976", "DE811907980", CONFLICT),
        ("vat_number", "DE136695976", "PT136695976", CONFLICT),
        ("vat_number", "FR40303265045", "303265045", PARTIAL),
        ("iban", "DE89 3704 0044 0532 0130 00", "DE89370400440532013001", SLIP),
        ("iban", "DE89370400440532013000", "DK89370400440532013000", CONFLICT),
        ("iban", "DE89370400440532013000", "0532013000", PARTIAL),
        ("national_id", "078-05-1120", "78051120", EQUAL),
        ("identifier", "004417", "4417.0", EQUAL),
        ("identifier", "A-884417", "A-884471", SLIP),
        ("identifier", "417", "418", CONFLICT),
    ],
)
def test_identifiers_are_graded(kind, one, other, expected):
    assert list(grades_of(kind, one, other).values()) == [expected]


def test_a_word_among_numbers_says_nothing():
    assert grades_of("identifier", "pending", "pending", among=["1001", "1002", "1003", "1004"]) == {"code": UNSTATED}


def test_two_valid_numbers_one_slip_apart_conflict_only_where_the_column_is_mostly_valid():
    # The Luhn check misses a swap of 0 and 9.
    one, other = (body + luhn.calc_check_digit(body) for body in ("73209182", "73290182"))
    bodies = [str(41_000_000 + 7_919 * at) for at in range(30)]
    valid = [body + luhn.calc_check_digit(body) for body in bodies]
    assert grades_of("national_id", one, other, among=valid) == {"national_id": CONFLICT}
    assert grades_of("national_id", one, other, among=[body + "0" for body in bodies]) == {"national_id": SLIP}


def test_a_number_that_fails_its_check_among_valid_ones_is_a_slip():
    valid = [f"DE{body}{mod_11_10.calc_check_digit(str(body))}" for body in range(13_669_590, 13_669_610)]
    assert grades_of("vat_number", "DE136695976", "136695977", among=valid) == {"vat_number": SLIP}
