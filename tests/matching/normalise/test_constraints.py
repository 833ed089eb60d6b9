import polars as pl
import pytest
from pydantic import ValidationError

from matching.io import Formats
from matching.normalise import ColumnReading, Constraint, FieldSettings, Meanings, broken_rules


def breaking(values, reading=None, **demands):
    broken = broken_rules(pl.Series(values), Constraint(**demands), reading or ColumnReading())
    return [value for value, row in zip(values, broken.iter_rows(), strict=True) if any(row)]


def test_a_blank_or_a_placeholder_breaks_required_and_a_blank_breaks_nothing_else():
    assert breaking(["a", " ", "n/a", "0"], required=True) == [" ", "n/a"]
    assert breaking(["NA", "n/a?"], ColumnReading("country"), required=True, allowed=["NA"]) == ["n/a?"]
    assert breaking([""], ColumnReading("iban"), valid=True, pattern="x", allowed=["x"], minimum="1") == []


def test_a_pattern_is_for_the_whole_value():
    values = ["V12", "K3", "xV12", "K3x", "V1\nx"]
    assert breaking(values, pattern=r"V\d+|K\d") == values[2:]


def test_a_pattern_that_would_take_a_backtracking_engine_for_ever_is_run():
    assert breaking(["a" * 5_000 + "!", "aaa"], pattern="(a+)+") == ["a" * 5_000 + "!"]


def test_a_list_ignores_case_and_outer_spaces():
    assert breaking([" net 30", "Net 45"], allowed=["Net 30", "Net 60"]) == ["Net 45"]


def test_a_range_of_numbers_reads_them_as_the_sources_write_them():
    assert breaking(["0", "100", "100.5", "-1", "many", "7,5"], minimum="0", maximum="100") == ["100.5", "-1", "many"]
    assert breaking(["1.500"], maximum="100") == []
    assert breaking(["1.500"], ColumnReading(formats=[Formats(decimal_mark="comma")]), maximum="100") == ["1.500"]


def test_a_range_of_dates():
    values, day_first = ["01/02/2020", "02/01/2020", "2019-12-31"], ColumnReading(formats=[Formats(date_order="dmy")])
    assert breaking(values, day_first, minimum="2020-01-01", maximum="2020-01-31") == ["01/02/2020", "2019-12-31"]


def test_a_fields_lookup_makes_its_codes_valid():
    reading = ColumnReading("country", FieldSettings(name="land", type="country", lookup={"D": "DE"}))
    assert breaking(["D", "Q"], reading, valid=True) == ["Q"]


@pytest.mark.parametrize(
    "demands",
    [
        {"pattern": r"(a)\1"},
        {"pattern": "a)(b"},
        {"pattern": "((a{100}){100}){100}"},
        {"minimum": "2", "maximum": "1"},
        {"minimum": "1", "maximum": "2020-01-01"},
        {"minimum": "2020-02-30"},
        {"maximum": "nan"},
    ],
)
def test_what_cannot_be_checked_is_refused(demands):
    with pytest.raises(ValidationError):
        Constraint(**demands)


@pytest.mark.parametrize(
    ("kind", "one", "other", "are_same"),
    [
        ("iban", "DE89 3704 0044 0532 0130 00", "iban de89370400440532013000", True),
        ("iban", "DE89370400440532013000", "DE89370400440532013001", False),
        ("iban", "", "n/a", True),
        ("iban", "", "DE89370400440532013000 xx 1234", False),
        ("iban", "NO9386011117947 | NL91ABNA0417164300", "NL91 ABNA 0417 1643 00 | NO9386011117947", True),
        ("iban", "NO9386011117947 | NL91ABNA0417164300", "NO9386011117947", False),
        ("vat_number", "DE 136 695 976", "136695976", True),
        ("vat_number", "DE136695976", "PT136695976", False),
        ("account", "00123456", "123456.0", True),
        ("account", "COBADEFF", "DEUTDEFF", False),
        ("holder", "Norcross Ltd", "NORCROSS LIMITED", True),
        ("holder", "Norcross Ltd", "Norcross LLC", False),
    ],
)
def test_another_spelling_is_no_change(kind, one, other, are_same):
    assert Meanings(kind, [one, other]).are_same(one, other) == are_same
