from itertools import combinations
from random import Random

import jellyfish
import numpy as np
import polars as pl
import pytest

from matching.compare.comparer import Comparer
from tests.matching import references
from tests.matching.examples import by_pair, groups, prepare, rules, run


def measured(values, kind="text", **comparison):
    """The similarity of every pair or, given a limit, its distance."""
    rule_set = rules(compare=[{"field": "f", **comparison}], fields={"f": kind}, columns={})
    comparer = Comparer(rule_set.rules[0].compare[0], prepare(pl.DataFrame({"f": values}), rule_set).normalised)
    left, right = np.array(list(combinations(comparer.column.codes, 2))).T
    return comparer.measure(left, right).tolist()


@pytest.mark.parametrize(
    ("kind", "comparison", "one", "other", "expected"),
    [
        ("text", {"method": "exact"}, "Acme", "Acme", 1),
        ("text", {"method": "exact"}, "Acme", "acme", 0),
        ("text", {"method": "exact"}, "Acme", "Acme ", 0),
        ("text", {"method": "normalised_exact"}, " A.C.M.E-Tools ", "acme tools", 1),
        ("text", {"method": "normalised_exact"}, "acme", "acne", 0),
        ("email", {}, "Ann@Kiln.example", "ann@kiln.EXAMPLE", 1),
        ("email", {}, "a.nn+shop@gmail.com", "ann@googlemail.com", 1),
        ("email", {}, "a.nn+shop@kiln.example", "ann@kiln.example", 0),
        ("email", {"ignore_dots": True}, "a.nn+shop@kiln.example", "ann@kiln.example", 1),
        ("phone", {}, "+1 (312) 555-0142", "1-312-555-0142", 1),
        ("phone", {}, "0161 496 0120", "496 0120", 1),
        ("phone", {}, "0161 496 0120", "0113 496 0120", 0),
        ("phone", {}, "0161 496 0120", "120", 0),
        ("phone", {}, "+44 312 555 0142", "+1 312 555 0142", 0),
        ("text", {"method": "jaro_winkler"}, "MARTHA", "MARHTA", 0.9611),
        ("text", {"method": "levenshtein"}, "Mark Smith", "Mack Smith", 0.9),
        ("text", {"method": "levenshtein", "max_distance": 1}, "Mark Smith", "Mack Smith", 1),
        ("text", {"method": "levenshtein", "max_distance": 1}, "Mark", "Mrak", 2),
        ("text", {"method": "levenshtein", "max_distance": 1, "swaps": True}, "Mark", "Mrak", 1),
        ("text", {"method": "qgram"}, "Harbour Foods", "Foods Harbour", 1),
        ("text", {"method": "tfidf"}, "Harbour Foods", "Foods Harbour", 1),
        ("text", {"method": "token_set"}, "Harbour Foods", "Foods Harbour Group", 1),
        ("text", {"method": "phonetic"}, "Kathryn", "Catherine", 1),
        ("text", {"method": "phonetic"}, "Kathryn Roe", "Catherine Lamb", 0.5),
        ("text", {"method": "soundex"}, "Jackie", "Jacquelin", 2 / 4),
        ("text", {"method": "soundex"}, "1 Jackie", "Jac-kie", 1),
        ("text", {"method": "soundex"}, "北京", "上海", 0),
        ("text", {"method": "transposed_digits"}, "12345678", "12435678", 1),
        ("text", {"method": "transposed_digits"}, "12345678", "12345679", np.inf),
        ("text", {"method": "transposed_digits"}, "12345678", "14325678", np.inf),
        ("time", {}, "02:45:47", "02:45:57", 10),
        ("date", {"method": "date_distance"}, "2016-03-03", "2016-03-05", 2),
        ("datetime", {}, "2010-10-10 09:09:09", "2010-10-10 10:10:10", 3661),
        ("number", {}, "10.1", "10.01", 0.09),
        ("person_name", {}, "William", "Bill", 0.95),
        ("company_name", {}, "Fund 12", "Fund 13", 0.4),
    ],
)
def test_worked_values(kind, comparison, one, other, expected):
    assert round(measured([one, other], kind, **comparison)[0], 4) == expected


def phrases():
    random = Random(1)
    return sorted({f"{references.phrase(random, 'abekmor')}b" for _ in range(60)})


@pytest.mark.parametrize("method", [*references.SIMILARITIES, "tfidf", "soundex"])
def test_similarities_agree_with_their_definitions(method):
    values = phrases()
    reference = references.SIMILARITIES | {
        "tfidf": references.cosine_among(values),
        "soundex": lambda one, other: references.soundex_positions(one, other) / 4,
    }
    assert measured(values, method=method) == pytest.approx([reference[method](*p) for p in combinations(values, 2)])


@pytest.mark.parametrize(
    ("comparison", "reference"),
    [
        ({"method": "levenshtein"}, jellyfish.levenshtein_distance),
        ({"method": "levenshtein", "swaps": True}, references.swaps_as_one_edit),
        ({"method": "transposed_digits"}, references.transpositions),
    ],
)
def test_distances_agree_with_their_definitions(comparison, reference):
    random = Random(2)
    values = ["".join(random.choices("123", k=random.randint(4, 5))) for _ in range(120)]
    assert measured(values, max_distance=1, **comparison) == [reference(*pair) for pair in combinations(values, 2)]


@pytest.mark.parametrize(
    ("one", "other", "limit", "expected"),
    [("10.1", "10.01", 0.09, "1 2"), ("10.1", "10.01", 0.0899, "1 | 2"), ("0.1", "0.4", 0.3, "1 2")],
)
def test_numeric_limits_are_inclusive_and_decimal(one, other, limit, expected):
    compare = [{"field": "f", "max_distance": limit}]
    assert groups(run(f"id,f / 1,{one} / 2,{other}", compare=compare, fields={"f": "number"})) == expected


@pytest.mark.parametrize(
    ("policy", "both_blank", "one_blank"),
    [
        ({}, 0.75, 0.75),
        *(({"missing": m}, 1, s) for m, s in [("match_missing", 0.75), ("match_any", 1), ("ignore", 1)]),
    ],
)
def test_each_comparison_says_what_a_missing_value_does(policy, both_blank, one_blank):
    compare = [{"field": "name", "weight": 3}, {"field": "city", **policy}]
    result = run("id,name,city / 1,a, / 2,A, / 3,a,York", compare=compare, thresholds={"review": 0.5})
    assert by_pair(result, "score") == {"1 2": both_blank, "1 3": one_blank, "2 3": one_blank}
