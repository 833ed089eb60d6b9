import pytest

from tests.matching.compare.graded import parts_of


@pytest.mark.parametrize(
    ("written", "name", "number", "flat", "postcode"),
    [
        ("14A Quay Street", "quay st", "14", "a", None),
        ("Flat 3, 14 Quay Street, Leeds LS1 4AB", "quay st", "14", "3", "ls14ab"),
        ("Rose Court 14 Quay Street", "quay st", "14", None, None),
        ("2nd Floor, 14 Quay Street", "quay st", "14", "2", None),
        ("14 St John's Road Leeds", "st johns rd", "14", None, None),
        ("2/9 King St, Sydney NSW 2000", "king st", "9", "2", "2000"),
        ("1200 NW Main St Suite 115, Miami FL 33101-1234", "nw main st", "1200", "115", "33101"),
        ("Suite 5, 1200 N Main St", "n main st", "1200", "5", None),
        ("350 Fifth Avenue #12B", "5th ave", "350", "12 b", None),
        ("108,110 Elm Road", "elm rd", "108", "110", None),
        ("Lindenstraße 2/9", "linden st", "2", "9", None),
        ("Lindenstr. 14 a, D-04109 Leipzig", "linden st", "14", "a", "04109"),
        ("Straße des 17. Juni 135", "st des 17 juni", "135", None, None),
        ("Bahnhofplatz 7, 8001 Zürich", "bahnhof pl", "7", None, "8001"),
        ("Kerkstraat 12, 1234 AB Ede", "kerk st", "12", None, "1234ab"),
        ("ul. Długa 8 m. 4, 31-147 Kraków", "ul dluga", "8", "4", "31147"),
        ("ul. 3 Maja 15", "ul 3 maja", "15", None, None),
        ("C/ Mayor, 4, Piso 5, 28013 Madrid", "calle mayor", "4", "5", "28013"),
        ("Calle Mayor nº 4, 3º B", "calle mayor", "4", "3 b", None),
        ("12 bis, rue Victor Hugo, 69002 Lyon", "rue victor hugo", "12", "bis", "69002"),
        ("Rua Augusta 20, 1100-053 Lisboa", "rua augusta", "20", None, "1100053"),
        ("Storgatan 5, 114 55 Stockholm", "storgatan", "5", None, "11455"),
        ("ул. Ленина, д. 5, кв. 12", "ул ленина", "5", "12", None),
        ("南京路27号302室", "南京路", "27", "302", None),
        ("c/o Price & Co, 14 Quay Street", "quay st", "14", None, None),
        ("c/o Price & Co 14 Quay Street", "quay st", "14", None, None),
        ("c/o Lang Treuhand Lindenstr. 14", "linden st", "14", None, None),
        ("14 Quay Street c/o Price & Co", "quay st", "14", None, None),
        ("P.O. Box 12345", "po box", "12345", None, None),
        ("Postfach 10 11 12, 50667 Köln", "po box", "101112", None, "50667"),
        ("14 Quay Street, PO Box 7", "quay st", "14", None, None),
        ("12 N. St. Paul Ave", "n st paul ave", "12", None, None),
        ("12 B Street", "b st", "12", None, None),
        ("12 Elm Ave 3B", "elm ave", "12", "3 b", None),
        ("Lindenstr14", "linden st", "14", None, None),
        ("Am Markt, 04109 Leipzig", "am markt", None, None, "04109"),
        ("Mill Lane", "mill ln", None, None, None),
    ],
)
def test_an_address_is_split_into_its_parts(written, name, number, flat, postcode):
    assert parts_of("street", written, "name", "number", "flat", "postcode") == (name, number, flat, postcode)


@pytest.mark.parametrize(("written", "expected"), [("2134.0", "2134"), ("CH-8001", "8001"), ("1234 AB", "1234ab")])
def test_a_postcode_loses_what_is_no_part_of_it(written, expected):
    assert parts_of("postcode", written, "") == (expected,)


@pytest.mark.parametrize(
    "written",
    [
        *("51.5; -0.125", "51,5; -0,125", "51.5,-0.125", "51,5 -0,125", "51,5, -0,125", "(51.50, −0.125)"),
        *("POINT (-0.125 51.5)", "51°30'N 0°7'30\"W", "N 51.5 W 0.125"),
    ],
)
def test_coordinates_are_read_however_they_are_written(written):
    assert parts_of("coordinates", written, "") == ("51.5 -0.125",)


@pytest.mark.parametrize("written", ["0,0", "0.0; 0.0", "91; 10", "51.5", "51,5", "London"])
def test_what_is_no_place_is_blank(written):
    assert parts_of("coordinates", written, "") == (None,)
