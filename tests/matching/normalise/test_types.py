import polars as pl
import pytest

from matching.core.errors import InputError
from matching.normalise.types import FIELD_TYPES
from tests.matching.examples import groups, prepare, rules, run


def cleaned(values, kind, part="", formats=None, **settings):
    records = pl.DataFrame({"f": values})
    rule_set = rules(
        compare=[{"field": "f"}], fields={"f": {"type": kind, **settings}}, columns={}, formats=formats or {}
    )
    return prepare(records, rule_set).normalised.text(f"f.{part}" if part else "f").to_list()


@pytest.mark.parametrize(
    ("kind", "part", "spellings", "expected"),
    [
        ("text", "", ["  Café   MÜLLER ", "cafe, muller!", "Cafe\xa0Muller", "ＣＡＦＥ Muller"], "cafe muller"),
        ("text", "", ["Smith & Sons", "smith and sons", "Smith&Sons"], "smith and sons"),
        ("text", "", ["Straße Łódź", "strasse lodz"], "strasse lodz"),
        ("text", "", ["ИВАН Петров"], "иван петров"),
        ("text", "", ["東京商事"], "東京商事"),
        ("text", "", ["हिन्दी"], "हिन्दी"),
        ("person_name", "", ["Dr. Ann O'Neil", "ANN ONEIL Jr."], "ann oneil"),
        ("person_name", "generation", ["Al Roe Jr.", "Al Roe, Junior"], "jr"),
        *(
            ("company_name", "", [f"Norcross {form}"], "norcross")
            for form in ("Ltd.", "Limited", "Inc", "GmbH", "P.L.C.", "L. L. C.", "GmbH & Co. KG")
        ),
        ("company_name", "", ["Limited"], "limited"),
        ("company_name", "legal_form", ["Norcross Ltd", "Norcross LIMITED"], "ltd"),
        ("company_name", "numerals", ["Fund III LP", "Fund 3"], "3"),
        ("street", "", ["12 Quay Street", "12 Quay St.", "12 Quay Str, M3 4AE"], "12 quay st"),
        ("street", "", ["Hauptstraße 5", "Hauptstr. 5", "Haupt Strasse 5"], "haupt st 5"),
        ("street", "postcode", ["12 Quay Street, Manchester M3 4AE", "12 Quay St m34ae UK"], "m34ae"),
        ("street", "postcode", ["9 Elm Ave, Chicago IL 60614", "9 Elm Ave 60614-1234"], "60614"),
        ("street", "postcode", ["10500 Elm Ave", "9 Elm Ave, Suite 60614"], None),
        ("street", "outward", ["12 Quay Street, Manchester M3 4AE"], "m3"),
        ("postcode", "", ["SW1A 1AA", "sw1a1aa"], "sw1a1aa"),
        ("postcode", "outward", ["SW1A 1AA", "SW1A"], "sw1a"),
        ("country", "", ["UK", "United Kingdom", "G.B."], "gb"),
        ("phone", "", ["0161 496 0120", "+44 (0)161 496 0120", "0044 161 496 0120 ext. 12"], "1614960120"),
        ("email", "domain", ["Ann <Ann@Kiln.example>", "mailto:ann@kiln.example"], "kiln.example"),
        ("identifier", "", ["GB 0208-417", "gb0208417"], "gb0208417"),
        ("date", "", ["2016-03-25", "25/03/2016", "3/25/16", "25 March 2016", "Mar 25th, 2016"], "2016-03-25"),
        ("date", "", ["20160325", "2016-03-25T10:00:00", "Friday, 25.03.2016"], "2016-03-25"),
        ("date", "", ["42454", "42454.0", " 42454,75"], "2016-03-25"),
        ("date", "year", ["1985", "1985.0", "19850412", "31149"], "1985"),
        *(("date", "", [digits], digits) for digits in ("1985", "198504", "250316", "03125", "99999")),
        ("datetime", "", ["2016-03-25 18:00", "42454.75"], "2016-03-25 18:00:00"),
        ("time", "", ["14:05", "2:05 PM", "14:05:00.000"], "14:05:00"),
        ("time", "", ["00:00", "12:00 am"], "00:00:00"),
        ("datetime", "", ["2016-03-25T23:30:00-01:00", "26 Mar 2016 00:30"], "2016-03-26 00:30:00"),
        ("number", "", ["1,234.50", "$1234.5", "1 234.500", "１２３４．５", "1.2345e3"], "1234.5"),
        ("number", "", ["(100)", "100-", "−100.0"], "-100"),
        ("number", "", ["0", "0.00", "000"], "0"),
        ("number", "", ["<5"], "<5"),
    ],
)
def test_spellings_of_one_value_are_standardised_alike(kind, part, spellings, expected):
    assert cleaned(spellings, kind, part) == [expected] * len(spellings)


@pytest.mark.parametrize("kind", FIELD_TYPES)
def test_every_type_takes_blanks_and_nonsense(kind):
    nonsense = ["", " ", "?", "٣٤", "99/99/9999", "9" * 60, "1e99", "25:61", "@", "+", "a\nb", "🙂", "0000-01-01 1:00"]
    assert cleaned(nonsense, kind)[:3] == [None] * 3
    assert len(run(pl.DataFrame({"f": nonsense}), "compare: [{field: f}]", fields={"f": kind}, columns={}).golden) == 13


def test_users_add_their_own_synonyms():
    synonyms = {"I.B.M.": "International Business Machines"}
    assert cleaned(["IBM UK", "Ibmx"], "text", synonyms=synonyms) == ["international business machines uk", "ibmx"]


def test_a_field_can_join_several_columns():
    fields = {"name": {"columns": ["first", "last"]}}
    result = run("id,first,last / 1,Ann,Roe / 2,N/A,Ann Roe / 3,Ann,", "compare: [{field: name}]", fields=fields)
    assert groups(result) == "1 2 | 3"


def test_output_shows_the_originals():
    result = run("id,name / 1, Café  Ltd. / 2,CAFE", "compare: [{field: name}]", fields={"name": "company_name"})
    assert result.golden["name"].to_list() == [" Café  Ltd."]


@pytest.mark.parametrize(
    ("kind", "values", "expected"),
    [
        ("date", ["03/04/2020", "25/04/2020"], "2020-04-03"),
        ("date", ["03/04/2020", "04/25/2020"], "2020-03-04"),
        ("number", ["1,234", "2,5"], "1.234"),
        ("number", ["1,234", "2.5"], "1234"),
    ],
)
def test_the_other_values_settle_an_ambiguous_one(kind, values, expected):
    assert cleaned(values, kind)[0] == expected


def test_an_ambiguous_value_that_nothing_settles_is_refused_until_the_format_is_given():
    with pytest.raises(InputError, match=r"'03/04/2020' in the column 'f' .* Set the date order to dmy or mdy"):
        cleaned(["03/04/2020"], "date")
    assert cleaned(["03/04/2020"], "date", formats={"date_order": "mdy"}) == ["2020-03-04"]


def test_each_source_has_its_own_date_order():
    sources = {"uk": "id,day / 1,03/04/2020 / 2,25/12/2020", "us": "id,day / 3,04/03/2020 / 4,12/26/2020"}
    assert groups(run(sources, "compare: [{field: day}]", fields={"day": "date"})) == "1 3 | 2 | 4"


def test_values_that_cannot_be_read_are_pointed_out():
    result = run("id,day / 1,293051 / 2,2020-01-01", "compare: [{field: day}]", fields={"day": "date"})
    assert "such as '293051', cannot be read as a date" in " ".join(result.summary["warnings"])
