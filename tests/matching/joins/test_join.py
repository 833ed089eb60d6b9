from collections import Counter
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import product
from math import dist
from random import Random

import jellyfish
import polars as pl
import pytest

from matching.core.errors import InputError
from matching.joins import JOIN_METHODS, fuzzy_join
from matching.joins.columns import Fuzzy
from matching.joins.fuzzy_join import join
from tests.matching import references
from tests.matching.examples import frame


def words(random):
    return random.choice([str.upper, str.lower])(references.phrase(random, "abko", 3))


def moment(random):
    return datetime(2020, 2, 28, 23, 59) + timedelta(seconds=random.randrange(120))


def at_least(threshold, similarity):
    return words, threshold, lambda a, b: similarity(a, b) >= threshold - 0.00005


def apart(read, limit):
    return lambda a, b: abs(read(a) - read(b)) <= limit


def same_phone(one, other):
    return one.lstrip("0").endswith(other.lstrip("0")) or other.lstrip("0").endswith(one.lstrip("0"))


CASES = {method: at_least(0.7, similarity) for method, similarity in references.SIMILARITIES.items()} | {
    "exact": (lambda r: r.choice(["a b", "A B", "ab", "a-b"]), None, str.__eq__),
    "normalised_exact": (words, None, lambda a, b: a.replace(" ", "") == b.replace(" ", "")),
    "email": (lambda r: r.choice(["a.b", "AB", "ac"]) + "@gmail.com", None, lambda a, b: ("b" in a) == ("b" in b)),
    "phone": (lambda r: r.choice(["", "0161 ", "0113 "]) + f"496 012{r.randrange(4)}", None, same_phone),
    "levenshtein": (words, 2, lambda a, b: jellyfish.levenshtein_distance(a, b) <= 2),
    "tfidf": (words, 0.5, None),
    "soundex": (words, 3, lambda a, b: references.soundex_positions(a, b) >= 3),
    "transposed_digits": (lambda r: "".join(r.sample("1234", 4)), 1, lambda a, b: references.transpositions(a, b) <= 1),
    "time_distance": (
        lambda r: moment(r).strftime("%H:%M:%S"),
        5,
        apart(lambda text: datetime.strptime(text, "%H:%M:%S"), timedelta(seconds=5)),
    ),
    "date_distance": (
        lambda r: str(date(2020, 2, 10) + timedelta(r.randrange(40))),
        2,
        apart(date.fromisoformat, timedelta(2)),
    ),
    "datetime_distance": (lambda r: str(moment(r)), 5, apart(datetime.fromisoformat, timedelta(seconds=5))),
    "numeric_distance": (lambda r: f"{r.randint(-40, 40) / 100:.2f}", 0.03, apart(Decimal, Decimal("0.03"))),
    # At the equator a thousandth of a degree is 111 m either way.
    "geo_distance": (
        lambda r: f"0.00{r.randrange(9)}; 30.00{r.randrange(9)}",
        250,
        lambda a, b: dist(*([float(part) for part in place.split(";")] for place in (a, b))) * 111_195 <= 250,
    ),
}


@pytest.mark.parametrize("exact", [[], [("k", "key")]])
@pytest.mark.parametrize("method", JOIN_METHODS)
def test_a_join_gives_what_trying_all_pairs_gives(method, exact, monkeypatch):
    monkeypatch.setattr(fuzzy_join, "PAIRS_IN_A_CHUNK", 100)
    make, threshold, close = CASES[method]
    random = Random(method)
    left, right = (
        [(at, random.choice(["p", "q", "q", ""]), make(random) if at % 9 else "") for at in range(40)] for _ in "lr"
    )
    if method == "tfidf":
        close = at_least(threshold, references.cosine_among({row[2].lower() for row in left + right} - {""}))[2]
    expected = [
        (str(i), str(j))
        for (i, k, a), (j, key, b) in product(left, right)
        if a and b and (not exact or k == key != "") and close(a.lower(), b.lower())
    ]
    lefts, rights = Counter(i for i, _ in expected), Counter(j for _, j in expected)
    joined = join(
        pl.DataFrame(left, ["i", "k", "a"], orient="row"),
        pl.DataFrame(right, ["j", "key", "b"], orient="row"),
        [Fuzzy("a", method, threshold, "b")],
        exact,
    )
    assert expected
    assert joined.unique["i", "j"].rows() == [(i, j) for i, j in expected if lefts[i] == rights[j] == 1]
    assert sorted(joined.unique["i", "j"].rows() + joined.multi["i", "j"].rows()) == sorted(expected)
    assert joined.unmatched["i"].to_list() == [str(at) for at in range(40) if str(at) not in lefts]


@pytest.mark.parametrize(
    ("method", "one", "other", "score", "too_strict"),
    [
        ("levenshtein", "Mark Smith", "MACK\xa0SMITH", 1, 0),
        ("transposed_digits", "12345678", "12435678", 1, 0),
        ("soundex", "Jackie", "Jacquelin", 2, 3),
        ("time_distance", "02:45:47", "02:45:57", 10, 9),
        ("date_distance", "2016-03-03", "2016-03-05", 2, 1),
        ("datetime_distance", "2010-10-10 09:09:09", "2010-10-10 10:10:10", 3661, 3660),
        ("numeric_distance", "10.1", "10.01", 0.09, 0.08),
    ],
)
def test_the_threshold_and_the_score_are_in_the_methods_unit(method, one, other, score, too_strict):
    sides = pl.DataFrame({"v": [one]}), pl.DataFrame({"v": [other]})
    assert join(*sides, [Fuzzy("v", method, score)]).unique.rows() == [(one, other, score)]
    assert join(*sides, [Fuzzy("v", method, too_strict)]).unmatched.rows() == [(one,)]


def test_with_only_exact_columns_it_is_a_plain_join():
    joined = join(frame("k,a / x,1 / y,2 / ,3"), frame("k,b / x,4 / Y,5 / ,6"), exact=["k"])
    assert joined.unique.to_dicts() == [{"k": "x", "a": "1", "right.k": "x", "b": "4"}]
    assert joined.unmatched["a"].to_list() == ["2", "3"]


def test_multi_can_be_cut_to_the_best_match_and_the_added_columns_can_be_named():
    sides, fuzzy = (frame("name / mark"), frame("name / mace / mack / mick")), [Fuzzy("name", "levenshtein", 2)]
    assert join(*sides, fuzzy).multi["right.name"].to_list() == ["mack", "mace", "mick"]
    best = join(*sides, fuzzy, best=True, prefix="r_", score_column="edits")
    assert best.multi.to_dicts() == [{"name": "mark", "r_name": "mack", "edits": 1}]


def test_several_fuzzy_columns_must_all_be_close():
    fuzzy = [Fuzzy("name", "levenshtein", 1), Fuzzy("sum", "numeric_distance", 1)]
    joined = join(frame("name,sum / ann,5"), frame("name,sum / anne,9 / bob,5 / anna,5.5"), fuzzy)
    assert joined.unique["right.name", "score", "score_2"].rows() == [("anna", 1, 0.5)]


def test_a_distance_join_sorts_and_does_not_try_all_pairs(monkeypatch):
    monkeypatch.setattr(fuzzy_join, "MAX_COMPARISONS", 3_000)
    side = pl.DataFrame({"n": range(0, 10_000, 10)})
    assert join(side, side, [Fuzzy("n", "numeric_distance", 5)]).unique.height == 1_000
    with pytest.raises(InputError, match="would compare 1,000,000 pairs"):
        join(side, side, [Fuzzy("n", "levenshtein", 1)])


def test_values_that_the_method_cannot_read_are_pointed_out():
    sides, warnings = (frame("d / 2020-01-01"), frame("d / 2020-01-01 / 438")), []
    join(*sides, [Fuzzy("d", "date_distance", 1)], warn=warnings.append)
    assert len(warnings) == 1
    assert "right, row 2: '438' in the column 'd' cannot be read as a date" in warnings[0]


@pytest.mark.parametrize("method", JOIN_METHODS)
def test_blank_columns_and_empty_sides_match_nothing(method):
    fuzzy, blank, value = [Fuzzy("v", method, 1)], pl.DataFrame({"v": ["", " "]}), pl.DataFrame({"v": ["12"]})
    for left, right in ((blank, blank), (value, blank), (value, value.clear()), (value.clear(), value)):
        assert join(left, right, fuzzy).unmatched.equals(left)


@pytest.mark.parametrize("name", ["*", "^a$", "score", "left", "0", "value", "a.b"])
def test_any_column_name_will_do(name):
    side = pl.DataFrame({name: ["x", "zzz"], "other": ["1", "2"]})
    joined = join(side, side.head(1), [Fuzzy(name, "levenshtein", 1)], [name], score_column=name)
    assert (joined.unique.rows(), joined.unmatched.rows()) == ([("x", "1", "x", "1", 0)], [("zzz", "2")])


@pytest.mark.parametrize(
    ("fuzzy", "message"),
    [
        ([], "at least one fuzzy or exact column"),
        ([Fuzzy("v", "levenstein", 1)], "Did you mean 'levenshtein'"),
        ([Fuzzy("w", "levenshtein", 1)], "left has no column"),
        ([Fuzzy("v", "date_distance")], "needs a threshold: the greatest distance in days"),
        ([Fuzzy("v", "jaro_winkler", 90)], "from 0 to 1, not 90"),
        ([Fuzzy("v", "soundex", 5)], "from 0 to 4, not 5"),
        ([Fuzzy("v", "numeric_distance", float("nan"))], "not nan"),
    ],
)
def test_a_join_that_makes_no_sense_is_refused(fuzzy, message):
    with pytest.raises(InputError, match=message):
        join(frame("v / 1"), frame("v / 1"), fuzzy)
