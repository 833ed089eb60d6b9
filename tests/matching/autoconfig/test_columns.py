import polars as pl
import pytest

from matching.autoconfig.columns import profile


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("birth_date", "date"),
        ("Geburtsdatum", "date"),
        ("DOB", "date"),
        ("candidate", "identifier"),
        ("zip", "postcode"),
    ],
)
def test_serial_numbers_are_dates_only_under_a_name_for_a_date(name, kind):
    assert profile(pl.Series(name, [str(20_000 + 37 * at) for at in range(60)])).type == kind
