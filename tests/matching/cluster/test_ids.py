from hashlib import blake2b

import polars as pl
import pytest

import matching
from matching.core.errors import InputError
from tests.matching.examples import entities, frame, run

BY_NAME = "compare: [{field: name}]"


def after(before, now, **settings):
    first = run(before, BY_NAME)
    return entities(first), entities(run(now, BY_NAME, previous=first.crosswalk, **settings))


def test_an_id_is_derived_from_the_survivors_source_and_key():
    expected = "E" + blake2b(b"erp\x007", digest_size=8).hexdigest()[:15].upper()
    assert entities(run({"erp": "id,name / 9,a / 7,a"}, BY_NAME)) == {"7": expected, "9": expected}


def test_an_id_is_kept_when_a_new_record_becomes_the_survivor():
    was, now = after("id,name / 2,a", "id,name / 1,a / 2,a")
    assert now == {"1": was["2"], "2": was["2"]}


def test_an_id_is_kept_when_its_first_survivor_is_gone():
    was, now = after("id,name / 1,a / 2,a / 3,a / 4,a", "id,name / 2,b / 3,a / 4,a")
    assert now["3"] == now["4"] == was["1"] != now["2"]


def test_in_a_split_the_id_follows_its_first_survivor():
    was, now = after("id,name / 1,a / 2,a / 3,a", "id,name / 1,b / 2,a / 3,a")
    assert now["1"] == was["1"] != now["2"] == now["3"]


def test_in_a_merge_the_older_id_stays():
    previous = frame("source,source_key,entity_id,entity_since / records,1,NEW,2021-01-01 / records,2,OLD,2019-01-01")
    result = run("id,name / 1,a / 2,a", BY_NAME, previous=previous)
    assert result.crosswalk["entity_id", "entity_since"].rows() == [("OLD", "2019-01-01")] * 2


def test_no_two_entities_share_an_id_however_records_come_and_go():
    previous = None
    for names in ("aa-", "-aa", "baa", "bab", "abc", "aaa", "-ba", "cba"):
        records = pl.DataFrame({"id": [1, 2, 3], "name": list(names)}).filter(pl.col("name") != "-")
        result = run(records, BY_NAME, previous=previous)
        assert result.golden["entity_id"].n_unique() == len(set(names) - {"-"})
        previous = result.crosswalk
        assert entities(run(records, BY_NAME, previous=previous)) == entities(result)


@pytest.mark.parametrize(
    ("previous", "message"),
    [
        ("source,source_key / records,1", "no column for the earlier ids: 'entity_id'"),
        ("source,source_key,entity_id / records,1,A / records,1,B", "row 2: a crosswalk needs each record once"),
        ("source,source_key,entity_id / march,1,A", "Its first is march 1, and theirs is records 1"),
        ("source,source_key,entity_id / records,1.0,A", "names none of these records"),
    ],
)
def test_a_previous_crosswalk_that_cannot_serve_is_refused(previous, message):
    with pytest.raises(InputError, match=message):
        run("id,name / 1,a", BY_NAME, previous=frame(previous))


def test_on_files_an_id_that_a_merge_retired_returns_when_it_is_undone():
    rules = {"fields": [{"name": "name"}], "rules": [{"name": "same", "compare": [{"field": "name"}]}]}

    def run(previous, **names):
        frame = pl.DataFrame({"id": list(names), "name": list(names.values())})
        return matching.match(frame, rules, id_column="id", previous=previous).crosswalk

    apart = run(run(None, a="x", b="x", d="y"), a="x", b="x", c="y", d="y")
    merged = run(run(apart, a="x", b="x", c="x", d="x"), a="x", b="x", c="x", d="x")
    assert merged["former_ids"][3].startswith(apart["entity_id"][3])
    assert run(merged, a="x", b="x", c="y", d="y")["entity_id"].to_list() == apart["entity_id"].to_list()
