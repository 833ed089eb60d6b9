import polars as pl
import pytest

import matching
from matching.autoconfig import find_contents

RULES = matching.parse_rules("fields: [{name: name}]\nrules: [{name: same, compare: [{field: name}]}]")
IBANS = ["DE89370400440532013000", "GB82WEST12345698765432", "NL91ABNA0417164300"]


def contents(**columns):
    return find_contents(pl.DataFrame({"name": ["Norcross", "Tilney", "Oakes"]} | columns), RULES)


def test_columns_that_no_field_reads_are_known_by_their_values():
    found = contents(a=IBANS, b=["DE", "France", "GBR"], c=["a@b.org", "", "c@d.org"], d=["DE136695976", "", ""])
    assert found.types == {"a": "iban", "b": "country", "c": "email", "d": "vat_number"}
    assert found.guarded == {"a": "iban", "d": "vat_number"}


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        *[("IBAN", "iban"), ("Bank account", "account"), ("sort_code", "account"), ("SWIFT/BIC", "account")],
        *[("Kontonummer", "account"), ("vat", "vat_number"), ("TaxID", "vat_number"), ("USt-IdNr", "vat_number")],
        *[("vat_rate", None), ("tax code", None), ("iban_changed_on", None), ("bank", None), ("nationality", None)],
        *[("account_number", None), ("account_holder", None)],
    ],
)
def test_a_column_that_is_still_blank_is_known_by_its_header(header, kind):
    assert contents(**{header: [""] * 3}).guarded.get(header) == kind


def test_a_holder_and_an_account_number_count_beside_a_banks_column():
    found = contents(sort_code=["20-00-00"] * 3, account_no=["1", "2", "3"], account_holder=["A", "B", "C"])
    assert found.guarded == {"sort_code": "account", "account_no": "account", "account_holder": "holder"}


def test_accounts_personal_ids_and_birth_dates_are_sensitive_by_their_values_or_their_headers():
    by_values = {"a": IBANS, "b": ["536-90-4399", "457-55-5462", ""], "c": ["1957-03-19", "1961-08-24", "1949-11-23"]}
    headers = ["Sort code", "Passport no", "Geburtsdatum", "birth_year", "national_id"]
    harmless = ["birthplace", "Country of birth", "passport_valid", "VAT", "nationality"]
    others = {"vat": ["DE136695976", "", ""], "created": by_values["c"], "company_number": ["01234567", "09876543", ""]}
    found = contents(**by_values, **others, **dict.fromkeys(headers + harmless, [""] * 3))
    assert found.sensitive == [*by_values, *headers]
