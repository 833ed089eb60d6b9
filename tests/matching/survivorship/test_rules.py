import numpy as np
import phonenumbers
import polars as pl
import pytest

import matching
from matching import pipeline
from matching.survivorship import build_golden
from tests.matching.examples import prepare, rules, run


def golden(records, survivorship, fields="{same: text}"):
    text = f"{{fields: {fields}, compare: [{{field: same}}], survivorship: {survivorship}}}"
    return run(records, text).golden.drop("entity_id", "group_size", "survivor_source", "id", "same").rows()


@pytest.mark.parametrize(
    ("condition", "passed_over", "preferred"),
    [
        ("test: is_not_yes", "X", ""),
        ("test: is_not_yes", "Payment", "Nein"),
        ("test: is_not_yes", "2021-03-04", "00000000"),
        ("test: is_yes", "n/a", "✓"),
        ("test: is_no", "", "FALSE"),
        ("test: is_not_no", "0", ""),
        ("test: one_of, values: [gold*]", "silver", "Gold plus"),
        ("test: none_of, values: [(blank), b]", "", "c"),
        ("test: filled", "unknown", "a"),
        ("test: blank", "a", ""),
        ("test: in_use", "Gelöscht", "Prospect"),
        ("test: unmarked", "ZZZ Acme", "Old Mill Pizza"),
        ("test: unmarked", "Acme (old)", "Blocked Drains Ltd"),
        ("test: unmarked", "Acme NE PAS UTILISER", "Acme"),
        ("test: unmarked", "华为停用", "华为"),
    ],
)
def test_a_record_that_meets_a_condition_survives_before_an_older_one(condition, passed_over, preferred):
    records = f"id,same,x / 1,a,{passed_over} / 2,a,{preferred} / 3,b,{passed_over} / 4,b,{passed_over}"
    assert golden(records, f"{{prefer: [{{columns: x, {condition}}}]}}") == [("2", preferred), ("3", passed_over)]


def test_a_blank_stays_in_a_column_that_is_never_filled():
    assert golden("id,same,x,y / 1,a,, / 2,a,X,Y", "{fill_gaps: true, never_fill: x}") == [("1", "", "Y")]


@pytest.mark.parametrize(
    ("holds", "values"),
    [
        ("any", ["ja", "Y", "1"]),
        ("all", ["no", "", "1"]),
        ("survivor", ["no", "Y", "1"]),
        ("ask", ["no", "Y", "1"]),
    ],
)
def test_a_flag_holds_by_any_all_or_the_survivor(holds, values):
    records = "id,same,x / 1,a,no / 2,a,ja / 3,b,Y / 4,b, / 5,c,1 / 6,c,true"
    flags = f"{{fill_gaps: true, flags: [{{holds: {holds}, when: [{{columns: x, test: is_yes}}]}}]}}"
    assert [value for _, value in golden(records, flags)] == values


def test_the_records_own_dates_say_which_is_oldest_and_newest():
    sources = {
        "a": "id,same,made,x / 1,k,31.01.2020,middle",
        "b": "id,same,seen,x / 2,k,1/13/2021,new / 3,k,2/1/2019,old",
    }
    settings = "{dates: [made, seen], values: [{columns: x, strategies: most_recent}]}"
    assert [(row[0], row[2]) for row in golden(sources, settings)] == [("3", "new")]


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("12 Quay Street,Flat 2,Leeds,LS1 4AB", ("Flat 2", "LS1 4AB")),
        ("12 QUAY STREET,,LEEDS,LS1 4AB", ("", "LS1 4AB")),
        ("12 Quay St,,Leeds,LS1 4AB", ("", "LS1 4AB")),
        ("12 Quay Street,Flat 2,York,YO1 7HH", ("", "")),
        ("14 Quay Street,Flat 2,Leeds,LS1 4AB", ("", "")),
        ("12 Mill Lane,,Leeds,LS1 4AB", ("", "")),
        (",,Leeds,LS1 4AB", ("", "")),
    ],
)
def test_a_gap_in_an_address_is_filled_only_from_the_same_address(other, expected):
    records = f"id,same,street,flat,city,zip / 1,a,12 Quay Street,,Leeds, / 2,a,{other}"
    rule = "{columns: [street, flat, city, zip], strategies: oldest, fill_if_same: [street, flat]}"
    fields = "{same: text, street: {type: street, columns: [street, flat]}}"
    flat, code = expected
    assert golden(records, f"{{values: [{rule}]}}", fields) == [("1", "12 Quay Street", flat, "Leeds", code)]


@pytest.mark.parametrize(
    ("line", "parted", "is_same"),
    [
        ("7 Mill Rd, East Leake LE12 6JG", "7 Mill Road,East Leake,LE12 6JG", True),
        ("Polna 9, 00-625 Warszawa", "ul. Polna 9,Warszawa,00-625", True),
        ("Mühlenweg 3, 53111 Bonn", "MUEHLENWEG 3,BONN,53111", True),
        ("4 rue Vauban, 69006 Lyon", "4 RUE VAUBAN,LYON,69006", True),
        ("Ringweg 4, 50667 Cologne", "Ringweg 4,Köln,50667", True),
        ("1 High Street, Leeds", "1 High St,Leeds,LS1 4AB", True),
        ("1 High Street, York", "1 High St,Leeds,LS1 4AB", False),
        ("7 Mill Rd East, Leeds LS1 4AB", "7 Mill Road,Leeds,LS1 4AB", False),
        ("7 Mill Lane, Leeds LS1 4AB", "7 Mill Road,Leeds,LS1 4AB", False),
    ],
)
def test_an_address_on_one_line_gets_the_columns_of_the_same_address(line, parted, is_same):
    records = f'id,same,line,street,city,zip / 1,a,"{line}",,, / 2,a,,{parted}'
    rule = "{columns: [line, street, city, zip], strategies: oldest, fill_if_same: [line, street]}"
    fields = "{same: text, street: {type: street, columns: [line, street]}}"
    expected = parted.split(",") if is_same else ["", "", ""]
    assert golden(records, f"{{values: [{rule}]}}", fields) == [("1", line, *expected)]


def test_distinct_accounts_keep_in_step_with_their_holders_and_are_told_apart_in_their_standard_form():
    records = (
        "id,same,iban,holder / 1,a,de89 3704 0044 0532 0130 00,Ann / 2,a,DE89370400440532013000,Ann"
        " / 3,a,GB29NWBK60161331926819,"
    )
    settings = (
        "{values: [{columns: [iban, holder], strategies: all_distinct}],"
        " standard_forms: [{columns: iban, form: compact_iban}]}"
    )
    assert golden(records, settings) == [("1", "DE89370400440532013000 | GB29NWBK60161331926819", "Ann | (blank)")]


@pytest.mark.parametrize(
    ("form", "written"),
    [
        ("iso_country", {"DEU": "DE", "de": "DE", "Allemagne": "DE", "UK": "GB", "PER": "PE", "Narnia": "Narnia"}),
        ("iso_date", {"31.12.2020": "2020-12-31", "01.02.2020": "2020-02-01", "20200304": "2020-03-04", "?": "?"}),
        ("iso_date", {"13.2.35": "13.2.35", "2020-01-02 10:30+01:00": "2020-01-02T09:30:00Z"}),
        ("lower_case_email", {"Ann@Example.org": "ann@example.org", "See Notes": "See Notes"}),
        ("e164, country: DE", {"030 123456": "+4930123456", "+44 (0)20 7946 0958": "+442079460958"}),
        ("e164, country: DE", {"4930123456": "4930123456", "030 123456 ext 7": "030 123456 ext 7"}),
        ("e164", {"030 123456": "030 123456", "0033 1 23 45 67 89": "+33123456789"}),
    ],
)
def test_a_standard_form_rewrites_what_it_can_read_also_in_a_record_alone(form, written):
    records = "id,same,x" + "".join(f" / {at},k{at},{value}" for at, value in enumerate(written))
    assert [value for _, value in golden(records, f"{{standard_forms: [{{columns: x, form: {form}}}]}}")] == [
        *written.values()
    ]


def test_phone_numbers_are_written_as_libphonenumber_writes_them_or_left_alone():
    numbers = [(one, phonenumbers.example_number(one)) for one in sorted(phonenumbers.SUPPORTED_REGIONS)]
    ways = phonenumbers.PhoneNumberFormat
    cases = [
        (region, phonenumbers.format_number(number, way), phonenumbers.format_number(number, ways.E164))
        for region, number in numbers
        for way in (ways.NATIONAL, ways.INTERNATIONAL)
    ]
    records = pl.DataFrame(cases, ["land", "phone", "right"], orient="row").with_row_index("id")
    records = records.with_columns(given="phone", same=pl.col("id")).cast(pl.String)
    found = golden(records, "{standard_forms: [{columns: phone, form: e164, country_column: land}]}")
    assert [row for row in found if row[2] not in row[3:]] == []
    assert sum(row[2] == row[3] for row in found) > 0.95 * len(cases)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("{never_fill: x, flags: [{holds: any, when: [{columns: X, test: is_yes}]}]}", "is in 2 rules"),
        ("{prefer: [{columns: x, test: one_of}]}", "one_of needs values"),
        ("{prefer: [{columns: y, test: filled}]}", "The column 'y' is not one of"),
        ("{values: [{columns: x, strategies: oldest, fill_if_same: same}]}", "not among this rule's columns"),
        ("{standard_forms: [{columns: x, form: iso_date, country: DE}]}", "only where form is e164"),
    ],
)
def test_a_rule_that_cannot_work_is_refused(settings, message):
    with pytest.raises(matching.InputError, match=message):
        golden("id,same,x / 1,a,b", settings)


def test_one_cluster_alone_gets_the_golden_record_that_it_gets_among_all():
    random, size = np.random.default_rng(1), 60
    choices = {
        "name": ["Acme", "Acme DO NOT USE", ""],
        "street": ["1 Quay St", "1 Quay Street", "2 Mill Lane", ""],
        "zip": ["LS1 4AB", "YO1 7HH", "", "n/a"],
        "out": ["yes", "no", ""],
        "vip": ["X", ""],
        "land": ["DEU", "DE", ""],
        "made": ["2020-01-01", "2021-01-01", ""],
    }
    records = pl.DataFrame(
        {"id": np.arange(size).astype(str)} | {k: random.choice(v, size) for k, v in choices.items()}
    )
    written = rules("""
    fields: {street: street}
    compare: [{field: street}]
    survivorship:
      prefer: [{columns: name, test: unmarked}]
      dates: made
      fill_gaps: true
      values: [{columns: [street, zip], strategies: most_recent, fill_if_same: street}]
      flags: [{holds: any, when: [{columns: out, test: is_yes}]}, {holds: ask, when: [{columns: vip, test: is_yes}]}]
      standard_forms: [{columns: land, form: iso_country}]
    """)
    members = pipeline.members_of(prepare(records, written).records, written)
    _, firsts, drawn = np.unique(random.integers(0, 25, size), return_index=True, return_inverse=True)
    cluster = firsts[drawn]
    together = build_golden(cluster, members, written.survivorship).values(members.records.values)
    for expected, first in zip(together.rows(), np.unique(cluster), strict=True):
        some = members.at(np.flatnonzero(cluster == first))
        alone = build_golden(np.zeros(len(some.records), np.int64), some, written.survivorship)
        assert alone.values(some.records.values).row(0) == expected
