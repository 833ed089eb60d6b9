import polars as pl
import pytest

import matching
from matching.incremental import Lookup, RecordIndex
from stewardship.commands.demo import made_up_suppliers
from tests.matching.examples import prepare, rules

PEOPLE = "id,name,born,vat / 1,Ann Lee,25/03/1980,A1 / 2,Anne Leigh,25/03/1980,B2 / 3,Tom Wu,03/04/1975,C3"
RULES = """
fields: {name: text, born: date, vat: text}
compare: [{field: name, method: levenshtein}, {field: born}]
blocking: {passes: [{name: sound, key: [{field: name, take: soundex}]}]}
thresholds: {merge: 0.9, review: 0.6}
"""


def lookup_of(prepared):
    return Lookup(prepared.rules, RecordIndex.of(prepared))


def found(values, source=None, **settings):
    prepared = prepare(PEOPLE, rules(RULES, **settings))
    return lookup_of(prepared)([values], source).pairs.with_columns(key=pl.col("row") + 1)


def test_candidates_come_best_first_with_the_rules_scores():
    # "anne lee" is one edit in 8 letters from the first, and three in 10 from the second.
    assert found({"Name": "ANNE LEE", "born": "1980-03-25"})["key", "score"].rows() == [(1, 9375), (2, 8500)]


def test_a_record_that_shares_no_word_is_found_by_a_blocking_key():
    assert found({"name": "Tomm Wuu"}, thresholds={"merge": 0.9, "review": 0.3})["key"].to_list() == [3]


def test_dates_are_read_as_the_source_writes_them():
    assert found({"name": "Tom Wu", "born": "03/04/1975"}, "records")["score"].to_list() == [10_000]


def test_a_vetoed_candidate_comes_last():
    pairs = found({"name": "Ann Lee", "born": "1980-03-25", "vat": "B2"}, vetoes=[{"field": "vat"}])
    assert pairs["key", "veto"].rows() == [(2, -1), (1, 0)]


def test_the_express_key_matches_without_comparing():
    pairs = found({"name": "Zed", "vat": "C3"}, blocking={"express_key": [{"field": "vat"}]})
    assert pairs["key", "score"].rows() == [(3, 10_000)]


@pytest.mark.parametrize("values", [{}, {"name": ""}, {"name": "Qzx"}])
def test_a_record_like_no_other_has_no_candidates(values):
    assert found(values).is_empty()


def test_an_unknown_column_is_named():
    with pytest.raises(matching.InputError, match=r"no column 'nmae'. The columns are: id, name"):
        found({"nmae": "Ann"})


def test_a_learned_rule_finds_the_entity_of_a_record_that_was_held_back():
    suppliers = made_up_suppliers(400).with_columns(id=pl.int_range(pl.len()).cast(pl.String)).drop("source")
    new = suppliers.filter(~pl.col("entity").is_first_distinct()).head(6)
    known = suppliers.join(new, "id", "anti", maintain_order="left")
    learned = matching.match(known.drop("entity"), id_column="id").rules
    lookup = lookup_of(prepare(known.drop("entity"), learned))
    best = [
        known["entity"].gather(lookup([record]).pairs["row"].head(1)).first()
        for record in new.drop("entity").to_dicts()
    ]
    assert (new["entity"] == pl.Series(best)).sum() >= 5


FIRMS = """id,name,phone,code
1,Norcross Limited,+33 1 42 68 53 00,DE 0012.345.678
2,Norcros,0113 496 0120; 0161 555 0199,87654321
3,Tilney Foods,,"""


@pytest.mark.parametrize(
    ("values", "keys"),
    [
        ({"name": "Tilnye"}, [3]),
        ({"name": "Tinley Fods"}, [3]),
        ({"name": "Norcross Limitde"}, [1]),
        ({"name": "Norcros"}, [2, 1]),
        ({"name": "Tilnye Timber"}, []),
        ({"code": "12345678"}, [1]),
        ({"code": "gb-087 654 321", "name": "Renamed"}, [2]),
        ({"code": "87654312"}, [2]),
        ({"phone": "33142685300"}, [1]),
        ({"phone": "+44 161 555 0199"}, [2]),
    ],
)
def test_a_typing_error_or_another_spelling_finds_the_record_though_strict_rules_give_it_nothing(values, keys):
    fields = {"name": "company_name", "phone": "phone", "code": "identifier"}
    strict = rules(fields=fields, compare=[{"field": name, "method": "exact"} for name in fields])
    assert (lookup_of(prepare(FIRMS, strict))([values]).pairs["row"] + 1).to_list() == keys
