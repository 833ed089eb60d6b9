from itertools import combinations

import numpy as np
import polars as pl
import pytest

import matching
from matching.compare import ASPECTS, CONFLICTS, Comparer
from matching.model import NO_VETO, Vetoes
from matching.normalise import WORD_LISTS
from tests.matching.examples import by_pair, groups, prepare, rules, run

KNOWLEDGE = {"field": "f", "method": "knowledge"}
PAIRS = [
    ("person_name", "Mr John Smith", "SMITH, John", 1, False),
    ("person_name", "Bill Smith", "William Smith", 0.95, False),
    ("person_name", "J Smith", "John Smith", 0.9, False),
    ("person_name", "Paul Smith", "John Paul Smith", 0.9, False),
    ("person_name", "Wiliam Smtih", "Wiliam Smith", 0.85, False),
    ("person_name", "Smith", "John Smith", 0.5, False),
    ("person_name", "John Smith", "Joan Smith", 0, True),
    ("person_name", "Daniel", "Daniela", 0, True),
    ("person_name", "John Smith Jr", "John Smith Sr", 0, True),
    ("person_name", "Mr J Smith", "Mrs J Smith", 0, True),
    ("person_name", "Ann Smith", "Ann Okafor", 0, False),
    ("company_name", "Norcross Ltd", "NORCROSS", 1, False),
    ("company_name", "Norcross Foods", "Norcorss Foods", 0.85, False),
    ("company_name", "Norcross Fund II", "Norcross Fund 2", 0.95, False),
    ("company_name", "Norcross Fund I", "Norcross Fund 1", 0.95, False),
    ("company_name", "Studio 54", "Studio54", 0.95, False),
    ("company_name", "Norcross Ltd", "Norcross GmbH", 0.5, False),
    ("company_name", "Norcross North", "Norcross South", 0, True),
    ("company_name", "Norcross Holdings", "Norcross", 0, True),
    ("company_name", "Norcross Fund A", "Norcross Fund B", 0, True),
    ("company_name", "Norcross Fund II", "Norcros Fund III", 0, True),
    ("company_name", "Norcross Foods", "Tilney Timber", 0, False),
    ("street", "12 Quay Street", "12 Quay St", 1, False),
    ("street", "12 Quay St", "Flat 2, 12 Quay St", 0.9, False),
    ("street", "12 Quay St", "14 Quay St", 0, True),
    ("street", "Flat 2, 12 Quay St", "Flat 7, 12 Quay St", 0, True),
    ("text", "Bolt 1.5 mm", "Bolt 15 mm", 0, True),
    ("date", "1984-03-07", "1984-07-03", 0.85, False),
    ("date", "1984-03-07", "1957-11-21", 0, True),
    ("phone", "0161 496 0120; 07700 900123", "07700 900123", 1, False),
    ("identifier", "A4471902", "A4479102", 0.85, False),
]


def prepared(kind, values, **field):
    vetoes = [KNOWLEDGE] if kind in CONFLICTS else []
    rule_set = rules(compare=[KNOWLEDGE], vetoes=vetoes, fields={"f": {"type": kind, **field}}, columns={})
    return prepare(pl.DataFrame({"f": values}), rule_set)


def similarity(both):
    comparer = Comparer(both.rules.rules[0].compare[0], both.normalised)
    return comparer.similarity(comparer.column.codes[:1], comparer.column.codes[1:2]).item()


def vetoed(some, pairs=((0, 1),)):
    return (Vetoes(some.rules.vetoes, some.normalised).first(*np.array(pairs).T) != NO_VETO).tolist()


@pytest.mark.parametrize(("kind", "one", "other", "expected", "is_vetoed"), PAIRS)
def test_a_rule_reads_the_grades_and_a_veto_only_a_contradiction(kind, one, other, expected, is_vetoed):
    both = prepared(kind, [one, other])
    assert (similarity(both), vetoed(both)) == (expected, [is_vetoed])


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("person_name", ["Zorvan Smith", "Zorvin Smith", "Thomas", "John Smith", "Joan Smith", "J Smith Jr"]),
        ("company_name", ["Zorvan Foods", "Zorvin Foods", "Zorvan North", "Zorvin South", "Zorvan"]),
        ("street", ["1 Zorvan St", "1 Zorvin St", "2 Zorvan St"]),
        ("text", ["Zorvan 5 kg", "Zorvin 5 kg", "Zorvan 6 kg"]),
    ],
)
def test_a_veto_says_of_two_records_alone_what_it_says_in_the_file(kind, values):
    # These make real words of both spellings, which two records alone would take for a slip.
    crowd = [f"{word} {last}" for word in ("Zorvan", "Zorvin") for last in ("Jones", "Baker", "Patel", "Brown", "Hall")]
    whole, pairs = prepared(kind, values + crowd), list(combinations(range(len(values)), 2))
    assert similarity(whole) < similarity(prepared(kind, values[:2]))
    alone = [vetoed(prepared(kind, [values[one], values[other]]))[0] for one, other in pairs]
    assert vetoed(whole, pairs) == alone
    assert any(alone)


def test_a_veto_holds_through_an_initial_that_fits_both():
    records = "id,f,phone / 1,John Smith,7 / 2,J Smith,7 / 3,Joan Smith,7"
    settings = {"compare": [{"field": "phone"}], "fields": {"f": "person_name", "phone": "text"}}
    assert groups(run(records, **settings)) == "1 2 3"
    assert groups(run(records, vetoes=[KNOWLEDGE], labels="1,2,match", **settings)) == "1 2 | 3"


def test_dummy_accounts_are_not_alike():
    records = "id,f,n / 1,One-time vendor,1 / 2,One-time vendor,2 / 3,Kiln,3 / 4,Kiln,4"
    assert by_pair(run(records, compare=[KNOWLEDGE], fields={"f": "company_name"}), "score") == {"3 4": 1}


def test_a_fields_own_words_count():
    words = [{"name": "deciding_words", "add": "gogledd"}]
    assert vetoed(prepared("company_name", ["Kiln Gogledd", "Kiln"])) == [False]
    assert vetoed(prepared("company_name", ["Kiln Gogledd", "Kiln"], word_lists=words)) == [True]


@pytest.mark.parametrize("kind", ASPECTS)
@pytest.mark.parametrize("values", [["", "N/A"], ["Zed Qua 12", "zed.qua@kiln.example", "?1", "北京", "a", ""]])
def test_odd_values_and_additions_to_every_list_stop_no_run(kind, values):
    words = [{"name": name, "add": ["Zed, (qua)*, ,", "北"]} for name in WORD_LISTS]
    rule_set = prepared(kind, values, word_lists=words).rules
    assert matching.match(pl.DataFrame({"f": values}), rule_set).crosswalk.height == len(values)


def test_only_a_rule_makes_scores_depend_on_all_the_records():
    assert rules(compare=[KNOWLEDGE]).reads_all_records
    assert not rules(compare=[{"field": "f"}], vetoes=[KNOWLEDGE]).reads_all_records


@pytest.mark.parametrize(
    ("kind", "veto", "message"),
    [
        ("iban", {}, "A veto cannot use knowledge on a field of type iban"),
        ("number", {}, "knowledge compares a whole field of type"),
        ("text", {"min_similarity": 0.9}, "min_similarity: Leave this out"),
    ],
)
def test_a_veto_that_knowledge_cannot_decide_is_refused(kind, veto, message):
    with pytest.raises(matching.InputError, match=message):
        rules(compare=[{"field": "f"}], fields={"f": kind}, vetoes=[KNOWLEDGE | veto])
