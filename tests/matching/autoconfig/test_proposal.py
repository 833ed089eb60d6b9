import polars as pl
import pytest

import matching
from matching.autoconfig.proposal import propose
from matching.io.settings import Roles
from tests.matching.examples import tables
from tests.matching.learning.invented import companies, f1, households, songs

HEADERS = {
    "German": ["id", "Vorname", "Nachname", "Geburtsdatum", "Straße", "Ort", "PLZ", "Telefon"],
    "numbered": ["id", *(f"Attr{number}" for number in range(1, 8))],
}


def proposed(records):
    return propose(tables(records.drop("entity")), Roles(key="id")).prepared.rules


@pytest.mark.parametrize("headers", HEADERS)
def test_types_and_matches_are_found_whatever_the_columns_are_called(headers):
    people, names = households(400), HEADERS[headers]
    result = matching.match(
        pl.DataFrame(dict(zip(names, people.drop("entity"), strict=True))), id_column="id", threshold=0.5
    )
    types = {column: field.type for field in result.rules.fields for column in field.read_from}
    assert [types[names[at]] for at in (1, 3, 4, 7)] == ["person_name", "date", "street", "phone"]
    assert f1(people, result.crosswalk) > 0.9


@pytest.mark.parametrize("size", [2, 30, 300])
def test_a_file_of_any_size_gets_a_fitted_learned_rule_and_no_veto(size):
    rules = proposed(companies(size))
    assert ([rule.kind for rule in rules.rules], rules.vetoes, rules.needs_fitting) == (["learned"], [], False)
    assert matching.parse_rules(matching.dump_rules(rules)) == rules


def test_the_column_that_names_the_thing_is_compared_first():
    tracks = songs(300)
    assert proposed(tracks.select(reversed(tracks.columns))).rules[0].compare[0].field == "title"


def test_columns_of_upkeep_are_not_compared():
    records = companies(300).with_columns(
        source=pl.format("s{}", pl.int_range(pl.len()) % 3),
        row_id=pl.int_range(pl.len()),
        updated_at=pl.lit("2020-01-31"),
    )
    assert {field.name for field in proposed(records).fields} == set(companies(1).columns) - {"id", "entity"}


def test_linking_can_be_proposed_before_the_second_source_is_there():
    records = companies(300).drop("entity")
    assert propose(tables(records), Roles(key="id"), link=True).prepared.rules.link
    with pytest.raises(matching.InputError, match="at least two sources"):
        matching.match(records, link=True)


def test_a_column_named_like_a_pattern_is_read():
    assert matching.match(pl.DataFrame({"^a.$ ": ["Acme Ltd", "Acme"]})).crosswalk.height == 2


@pytest.mark.parametrize(
    "columns",
    [
        {"name": ["Acme Ltd"] * 300, "city": ["York"] * 300},
        {"code": [f"x{at * 7919}y" for at in range(300)]},
        {"name": companies(300)["company"].head(300)},
        {"a": ["yes", "no"] * 150, "b": ["", "", "1"] * 100},
    ],
)
@pytest.mark.parametrize("link", [False, True])
def test_data_with_nothing_to_learn_from_still_runs(columns, link):
    records = pl.DataFrame(columns).with_row_index("id")
    data = {"one": records.head(299), "other": records.tail(1)}
    assert matching.match(data, id_column="id", link=link, ask=3).crosswalk.height == 300
