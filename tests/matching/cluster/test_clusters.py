from itertools import pairwise
from random import Random

import numpy as np
import polars as pl
import pytest

from matching.cluster.components import connected_components
from matching.core.errors import InputError
from tests.matching import references
from tests.matching.examples import by_pair, groups, run

BY_NAME = "compare: [{field: name}]"
VETO = {"vetoes": [{"field": "tax"}]}
EXPRESS = {"blocking": {"express_key": [{"field": "code"}]}}


def test_components_agree_with_a_plain_implementation():
    for seed in range(50):
        random = Random(seed)
        pairs = [(random.randrange(40), random.randrange(40)) for _ in range(random.randint(1, 50))]
        lowest = {row: min(rows) for rows in references.connected(range(40), pairs) for row in rows}
        assert dict(enumerate(connected_components(40, *np.array(pairs).T))) == lowest


def test_a_label_outranks_a_veto_and_a_score():
    records = "id,name,tax / 1,a,t1 / 2,b,t2 / 3,c, / 4,c,"
    result = run(records, BY_NAME, **VETO, labels="1,2,match / 3,4,distinct")
    assert groups(result) == "1 2 | 3 | 4"
    assert result.crosswalk["rule"].to_list() == ["label", "label", None, None]


def test_a_label_outranks_the_one_to_one_limit():
    sources = {"a": "id,name / 1,x / 2,y", "b": "id,name / 3,z"}
    assert groups(run(sources, BY_NAME, mode="link", labels="1,3,match / 2,3,match")) == "1 2 3"


def test_a_veto_outranks_the_express_key():
    records = "id,name,code,tax / 1,a,k,t1 / 2,b,k,t2 / 3,c,k,t2"
    assert groups(run(records, BY_NAME, **VETO, **EXPRESS)) == "1 | 2 3"


def test_the_one_to_one_limit_outranks_the_express_key_which_outranks_a_score():
    sources = {"a": "id,name,code / 1,x,k", "b": "id,name,code / 2,x,j / 3,y,k / 4,y,k"}
    assert groups(run(sources, BY_NAME, mode="link", **EXPRESS)) == "1 3 | 2 | 4"


def test_a_distinct_label_parts_exact_copies():
    fields = {"name": "company_name", "city": "text"}
    result = run("id,name,city / 1,a,b / 2,a,b / 3,a,b", BY_NAME, fields=fields, labels="1,2,distinct")
    assert groups(result) == "1 3 | 2"


def test_a_distinct_label_holds_through_a_chain():
    assert groups(run("id,name / 1,a / 2,a / 3,a", BY_NAME, labels="1,3,distinct")) in ("1 2 | 3", "1 | 2 3")


def test_a_sparse_record_that_fits_two_entities_goes_to_review():
    result = run("id,name,tax / 1,a,t1 / 2,a, / 3,a,t2", BY_NAME, **VETO)
    assert groups(result) == "1 | 2 | 3"
    assert by_pair(result, "held") == {"1 2": "fits two entities", "2 3": "fits two entities"}
    assert result.review.height == 2


def test_enough_different_sparse_records_bridge_two_groups():
    records = "id,name,x,y / 1,a,p,p / 2,a,q,q / 3,a,,"
    compare = [{"field": name, "missing": "ignore"} for name in ("name", "x", "y")]
    settings = {"fields": dict.fromkeys(["name", "x", "y", "id"], "text"), "blocking": {"merge_copies": False}}
    settings["rules"] = [{"name": "alike", "compare": compare, "min_evidence": 0}]
    assert groups(run(records, grouping={"bridges": 2}, **settings)) == "1 | 2 | 3"
    assert groups(run(f"{records} / 4,a,,", **settings)).startswith("1 | 2 | 3")
    assert groups(run(f"{records} / 4,a,,", grouping={"bridges": 2}, **settings)) == "1 2 3 4"


def test_once_a_steward_places_the_sparse_record_the_veto_holds_through_it():
    assert groups(run("id,name,tax / 1,a,t1 / 2,a, / 3,a,t2", BY_NAME, **VETO, labels="2,3,match")) == "1 | 2 3"


def test_labels_that_contradict_each_other_are_refused_with_the_chain():
    with pytest.raises(InputError, match="records 1 = records 2 = records 3, yet records 1 and records 3"):
        run("id,name / 1,a / 2,b / 3,c", BY_NAME, labels="1,2,match / 3,2,match / 3,1,distinct")


def test_an_unsure_label_binds_nothing_and_is_not_asked_again():
    compare = [{"field": "a", "weight": 9}, {"field": "b"}]
    result = run("id,a,b / 1,x,p / 2,x,q / 3,y,p / 4,y,p", compare=compare, labels="1,2,unsure / 3,4,unsure")
    assert (groups(result), result.review.height) == ("1 | 2 | 3 4", 0)


def test_weak_chains_do_not_snowball_unless_asked_to():
    names = ["b" * at + "a" * (12 - at) for at in range(13)]
    records = pl.DataFrame({"id": range(13), "name": names})
    compare = [{"field": "name", "method": "levenshtein", "max_distance": 1}]
    result = run(records, compare=compare)
    assert set(by_pair(result, "score")) == {f"{a} {b}" for a, b in pairwise(range(13))}
    assert result.golden["group_size"].max() <= 3
    assert "weak chain" in result.pairs["held"]
    assert run(records, compare=compare, grouping={"support": 0}).golden.height == 1


def test_a_group_over_the_largest_size_goes_to_review_where_answers_can_join_it():
    """Each name is within three edits of only the three before it and the three after it."""
    records = pl.DataFrame({"id": range(12), "name": ["b" * at + "a" * (40 - at) for at in range(12)]})
    compare = [{"field": "name", "method": "levenshtein", "max_distance": 3}]
    assert run(records, compare=compare, grouping={"support": 0, "largest": 12}).golden.height == 1
    settings = {"compare": compare, "grouping": {"support": 0, "largest": 8}}
    limited = run(records, **settings)
    assert limited.golden["group_size"].max() <= 8
    assert set(limited.pairs.filter(band="review")["held"]) == {"large or loose group"}
    answers = " / ".join(f"{left},{right},match" for left, right in limited.review["left_key", "right_key"].rows())
    assert run(records, **settings, labels=answers).golden.height == 1


def test_linking_takes_the_best_partner_and_none_from_the_same_file():
    sources = {"a": "id,name / 1,abcdefghij / 2,abcdefghiz", "b": "id,name / 3,abcdefghij"}
    compare = [{"field": "name", "method": "levenshtein"}]
    result = run(sources, compare=compare, mode="link", thresholds={"merge": 0.9})
    assert groups(result) == "1 3 | 2"
    assert by_pair(result, "band") == {"1 3": "merge", "2 3": "review"}


def test_linking_leaves_a_tie_between_different_partners_to_a_steward():
    sources = {"a": "id,name / 1,ab / 2,ac", "b": "id,name / 3,ad"}
    result = run(sources, compare=[{"field": "name", "method": "levenshtein", "max_distance": 1}], mode="link")
    assert (groups(result), result.review.height) == ("1 | 2 | 3", 2)


def test_only_a_source_that_repeats_gives_an_entity_several_records():
    sources = {"plants": "id,name,n / 1,x,a / 2,y,b", "units": "id,name,n / 3,x,c / 4,x,d / 5,x,e / 6,y,f"}
    settings = {"mode": "link", "fields": {"name": "text", "n": "text"}}
    assert groups(run(sources, BY_NAME, **settings, repeating_sources=["units"])) == "1 3 4 5 | 2 6"
    assert run(sources, BY_NAME, **settings).golden["group_size"].max() == 2
    assert run(sources, BY_NAME, **settings, repeating_sources=["plants"]).golden["group_size"].max() == 2


def test_a_repeating_record_never_joins_two_records_of_the_other_source():
    sources = {"plants": "id,name / 1,ab / 2,ac", "units": "id,name / 3,ad / 4,ae"}
    compare = [{"field": "name", "method": "levenshtein", "max_distance": 1}]
    assert groups(run(sources, compare=compare, mode="link", repeating_sources=["units"])) == "1 | 2 | 3 | 4"
