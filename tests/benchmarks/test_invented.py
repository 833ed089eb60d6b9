from collections import Counter
from itertools import islice

import polars as pl
import pytest

from benchmarks.invented import invented_sets


@pytest.fixture(scope="module")
def sets():
    return list(invented_sets())


def test_a_seed_always_gives_the_same_sets_and_another_seed_others(sets):
    def rows(some):
        return [table.rows() for each in islice(some, 8) for table in each.tables.values()]

    assert rows(invented_sets()) == rows(sets)
    assert rows(invented_sets(seed=1)) != rows(sets)


def test_every_row_is_text_with_an_id_of_its_own_and_a_known_entity(sets):
    for each in sets:
        assert sorted(id_ for table in each.tables.values() for id_ in table["id"]) == sorted(each.truth)
        for table in each.tables.values():
            assert table.columns[0] == "id"
            assert set(table.dtypes) == {pl.String}
            assert not any(table.null_count().row(0))


def test_linked_tables_overlap_in_part_and_hold_no_entity_twice(sets):
    linked = [each for each in sets if each.link]
    assert linked
    for each in linked:
        left, right = ([each.truth[id_] for id_ in table["id"]] for table in each.tables.values())
        assert len(set(left)) == len(left)
        assert len(set(right)) == len(right)
        assert set(left) & set(right)
        assert set(left) != set(right)


def test_the_sets_cover_four_families_and_range_from_no_duplicates_to_ledgers(sets):
    largest = [max(Counter(each.truth.values()).values()) for each in sets if len(each.truth) >= 200]
    assert min(largest) == 1
    assert max(largest) >= 50
    assert {each.family for each in sets} == {"people", "companies", "addresses", "products"}
    assert len({each.name for each in sets}) == len(sets)
