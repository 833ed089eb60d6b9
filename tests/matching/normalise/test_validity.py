import random
import string

import polars as pl
import pytest
from stdnum import iban

from matching.normalise import CHECKS, Vocabulary, validity

EXAMPLES = {
    "iban": (
        ["DE89 3704 0044 0532 0130 00", "iban gb82west12345698765432", "NO9386011117947 | NL91ABNA0417164300"],
        ["not an iban", "DE89370400440532013001", "DE8937040044053201300", "NO9386011117947 | none", "ÄÖ89"],
    ),
    "vat_number": (
        ["DE 136695976", "CHE-116.281.710 MWST", "NL004495445B01", "136695976", "27AAPFU0939F1ZV"],
        ["pending", "DE1366959", "123"],
    ),
    "national_id": (["123-45-6789", "AB 12 34 56 C"], ["applied for", "***-**-1234"]),
    "country": (["DE", "deu", "Österreich", "Côte d'Ivoire", "Bolivia", "Niederlande", "UK"], ["Narnia", "ZZ", "12"]),
    "postcode": (["LS1 4AB", "10115", "1012 AB"], ["Leeds", "12 Quay Street, Leeds"]),
    "email": (
        ["a.b+c@example.org", "Ann <ann@müller.de>", "a@example.org; b@example.org;"],
        ["a@b", "a b@example.org", "example.org", "a@@example.org", "a..b@example.org", ";"],
    ),
    "phone": (["+44 113 496 0120", "(0113) 496-0120 x12", "030/123456; 030/654321"], ["call me", "12", "000000"]),
    "date": (["2024-02-29", "31.12.1999", "12/31/1999", "3 May 2020"], ["2023-02-29", "soon", "13/13/2020"]),
    "datetime": (["2024-02-29T10:00:00Z", "2024-02-29"], ["2024-02-29 25:00"]),
    "time": (["9:30 pm"], ["25:00", "noonish"]),
    "number": (["1,234.5", "1.234,5", "-3", "€ 12"], ["twelve", "1.2.3"]),
    "coordinates": (["53.8, -1.55"], ["91, 0", "Leeds"]),
}


@pytest.mark.parametrize("type_name", CHECKS)
@pytest.mark.parametrize("exact", [False, True])
def test_valid_values_pass_and_others_fail_and_a_blank_is_neither(type_name, exact):
    good, bad = EXAMPLES[type_name]
    values = [*good, *bad, " ", None]
    expected = [True] * len(good) + [False] * len(bad) + [None, None]
    found = validity(pl.Series(values), type_name, exact=exact)
    assert dict(zip(values, found, strict=True)) == dict(zip(values, expected, strict=True))
    assert validity(pl.Series([""]), type_name, exact=exact).to_list() == [None]


def test_any_text_is_valid_for_a_type_without_a_check():
    assert validity(pl.Series(["Narnia", ""]), "company_name").to_list() == [True, None]


@pytest.mark.parametrize(("type_name", "value"), [("vat_number", "DE136695977"), ("phone", "+33 1 23 45 67")])
def test_only_the_exact_check_knows_a_countrys_own_rules(type_name, value):
    assert [validity(pl.Series([value]), type_name, exact=exact).item() for exact in (False, True)] == [True, False]


def test_a_fields_own_words_count():
    assert validity(pl.Series(["Inland"]), "country", Vocabulary({"Inland": "DE"})).item()


def test_ibans_are_judged_as_stdnum_judges_them():
    dice, codes = random.Random(1), []
    for _ in range(500):
        country, letters, digits = dice.choice([("DE", 0, 18), ("GB", 4, 14), ("NL", 4, 10), ("MT", 4, 23)])
        account = "".join(dice.choices(string.ascii_uppercase, k=letters) + dice.choices(string.digits, k=digits))
        right = iban.calc_check_digits(f"{country}00{account}")
        codes.append(country + dice.choice([right, f"{dice.randrange(100):02}"]) + account)
    assert validity(pl.Series(codes), "iban").to_list() == [iban.is_valid(one, check_country=False) for one in codes]


@pytest.mark.parametrize(
    ("type_name", "parts"),
    [
        ("email", ["a", "B1", "_", "+", "-", ".", "@", "@a", ".org", ".de"]),
        ("phone", ["0", "00", "1", "234", "56789", "+", "(", ")", " ", ".", "-"]),
        ("postcode", ["a", "LS", "0", "12", "345", " ", "-"]),
    ],
)
def test_whatever_is_written_in_the_usual_way_passes_the_whole_test(type_name, parts):
    dice, check = random.Random(1), CHECKS[type_name]
    values = pl.Series(["".join(dice.choices(parts, k=dice.randint(1, 9))) for _ in range(20_000)])
    usual = values.filter(values.str.contains(check.usual))
    assert len(usual) > 100 and check.test(usual, Vocabulary()).all()
