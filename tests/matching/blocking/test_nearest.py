from collections import Counter
from random import Random

import numpy as np
import polars as pl
import pytest

from matching.blocking.nearest import Effort, nearest_rows
from matching.blocking.vectors import record_vectors

TIGHT = Effort(trigrams=False, postings=20, shortlist=3, floor=0.3)


def words(random, count):
    return " ".join("".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=7)) for _ in range(count))


def pairs(records, count, sources=None, **more):
    texts = pl.DataFrame([[one] if isinstance(one, str) else one for one in records], orient="row").cast(pl.String)
    left, right = nearest_rows(texts.with_row_index("row"), count, sources and np.array(sources), **more)
    return set(zip(left.tolist(), right.tolist(), strict=True))


def overlapping(random, count):
    vocabulary = words(random, 150).split()
    return [(" ".join(random.sample(vocabulary, 3)), " ".join(random.sample(vocabulary, 4))) for _ in range(count)]


def test_a_small_file_gets_the_neighbours_that_comparing_all_pairs_gives():
    records = overlapping(Random(1), 300)
    vectors = record_vectors(pl.DataFrame(records, orient="row"), trigrams=True).toarray()
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, 0)
    assert pairs(records, 3) >= {(row, other) for row in range(300) for other in np.argsort(-cosines[row])[:3]}


def test_a_misspelt_name_is_found_though_it_shares_no_word():
    assert pairs(["halvorsen", "brightwater", "halversen", "brihgtwater"], 1) == {(0, 2), (2, 0), (1, 3), (3, 1)}


def test_a_value_in_another_field_is_found():
    assert (0, 2) in pairs([("imre", "szabo"), ("imre", "kovacs"), ("szabo", "imre")], 1)


def test_a_long_description_does_not_drown_a_short_name():
    random = Random(2)
    blurb = words(random, 40)
    records = [("kestrel", blurb), ("kestrel", words(random, 40)), ("osprey", blurb)]
    assert (0, 1) in pairs(records + [(words(random, 1), words(random, 40)) for _ in range(30)], 1)


def test_a_field_of_common_values_counts_for_less_than_a_rare_one():
    random = Random(3)
    others = [(words(random, 1), random.choice(["fr", "de"]), words(random, 1)) for _ in range(200)]
    assert (0, 1) in pairs([("alder", "fr", "qx55"), ("birch", "de", "qx55"), ("cedar", "fr", "zk71"), *others], 1)


def test_when_linking_a_record_gets_its_neighbours_in_each_other_source_and_none_in_its_own():
    records = ["oakes timber", "oakes timber", "oakes timbers", "oakes tiles", "oaks timber", "vance"]
    assert {right for left, right in pairs(records, 1, [0, 0, 1, 1, 2, 2]) if left == 0} == {2, 4}


def test_near_identical_records_do_not_keep_each_other_from_the_rest_of_their_entity():
    stems = ["royal institute of marine engineering and naval design", "royal inst of marine eng and naval des"]
    records = [f"{stem} {number}" for stem in stems for number in "aaaaaaaabbbbbbbb"]
    assert any(left < 16 <= right for left, right in pairs(records, 4))


def test_the_close_neighbours_of_a_close_neighbour_are_added():
    chain = words(Random(4), 40).split()
    found = pairs([" ".join(chain[at : at + 4]) for at in range(36)], 2)
    assert {(10, 8), (10, 9), (10, 11), (10, 12)} <= found


def test_the_order_of_the_records_does_not_matter():
    records = overlapping(Random(5), 200)
    for effort in (None, TIGHT):
        backwards = pairs(records[::-1], 2, effort=effort)
        assert pairs(records, 2, effort=effort) == {(199 - left, 199 - right) for left, right in backwards}


def test_a_tight_budget_finds_records_by_their_rare_words_and_drops_those_that_share_little():
    random = Random(6)
    names = [words(random, 2) for _ in range(500)]
    records = [f"{start} {name} trading" for start in ("the", "messrs") for name in names]
    assert pairs(records, 3, effort=TIGHT) == {(row, (row + 500) % 1_000) for row in range(1_000)}


def test_more_identical_records_than_the_budget_are_still_joined_up():
    found = pairs(["acme"] * 100, 3, effort=TIGHT)
    assert found >= {(row, row + 1) for row in range(99)}
    assert max(Counter(left for left, _ in found).values()) <= 6


def test_only_the_records_that_ask_are_searched_for():
    assert pairs(["alder", "alders", "birch", "birches"], 1, asks=np.array([0, 0, 1, 0], dtype=bool)) == {(2, 3)}


@pytest.mark.parametrize("records", [["alder"], ["alder", "zoo"]])
@pytest.mark.parametrize("effort", [None, TIGHT])
def test_records_that_share_nothing_have_no_neighbours(records, effort):
    assert pairs(records, 5, effort=effort) == set()
