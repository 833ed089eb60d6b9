import polars as pl
import pytest

import matching
from matching import pipeline
from matching.cluster.labels import no_labels
from matching.evaluation.label_files import find_labels
from matching.io.table import Table
from matching.learning.supervised import teach
from tests.matching.examples import by_pair, frame, prepare, rules
from tests.matching.learning.invented import answer, companies, f1, households, two_files

PEOPLE = households(300, typos=0.3, blanks=0.3)
RECORDS = PEOPLE.drop("entity")


def test_labels_teach_what_the_data_alone_cannot():
    """Here a household is the thing to be found, which the first model takes care not to learn."""
    people = households(400, typos=0, blanks=0)
    homes, records, labels = people.with_columns(entity="phone"), people.drop("entity"), None
    first = result = matching.match(records, id_column="id", threshold=0.5, ask=20)
    for _ in range(3):
        labels = pl.concat([*([] if labels is None else [labels]), answer(homes, result.questions)])
        result = matching.match(records, first.rules, labels=labels, refit=True, ask=20)
    assert f1(homes, first.crosswalk) < 0.6
    assert f1(homes, result.crosswalk) > 0.95


@pytest.mark.parametrize("rule_set", [None, rules("compare: [{field: last_name, method: levenshtein}]")])
def test_no_question_is_answered_or_implied(rule_set):
    copies = [RECORDS.head(1).with_columns(id=pl.lit(key), last_name=pl.lit(f"quillon{key}")) for key in "abcde"]
    records = pl.concat([RECORDS.head(250), *copies])
    labels = frame("left_key,right_key,label,origin / a,b,match, / b,c,match,audit / c,d,distinct, / a,e,unsure,")
    asked = matching.match(records, rule_set, id_column="id", labels=labels, ask=100_000).questions
    among = asked.filter(pl.col("left_key").is_in(list("abcde")), pl.col("right_key").is_in(list("abcde")))
    assert sorted(among["left_key", "right_key"].rows()) == [("b", "e"), ("c", "e"), ("d", "e")]


def test_a_linked_record_is_not_asked_about_again():
    truth, files = two_files(PEOPLE)
    labels = answer(truth, matching.match(files, id_column="id", link=True, ask=30).questions)
    linked = labels.filter(label="match")
    asked = matching.match(files, id_column="id", link=True, labels=labels, ask=100_000).questions
    assert linked.height
    assert {*linked["left_key"], *linked["right_key"]}.isdisjoint([*asked["left_key"], *asked["right_key"]])


def test_teaching_from_stored_lessons_gives_what_a_full_refit_would(tmp_path):
    first = matching.match(RECORDS, id_column="id", ask=30)
    prepared = prepare(RECORDS, first.rules)
    candidates, _ = pipeline.block(prepared)
    pipeline.feature_matrix(prepared, candidates, no_labels()).write_parquet(tmp_path / "lessons")
    lessons = pl.read_parquet(tmp_path / "lessons")
    labels = find_labels(Table.of("labels", answer(PEOPLE, first.questions)), prepared.records)
    taught = teach(lessons, first.rules, labels, 10)
    assert taught.rules == pipeline.fit(prepared, candidates, labels, refit=True).rules != first.rules
    assert taught.questions.height == 10
    assert taught.questions.join(labels, ["left", "right"]).is_empty()
    untaught = teach(lessons, taught.rules, no_labels(), 10)
    assert untaught.rules == first.rules


def test_twenty_answers_in_fives_merge_more_and_shorten_the_queue():
    first = result = matching.match(RECORDS, id_column="id", ask=5)
    answers = []
    for _ in range(4):
        answers.append(answer(PEOPLE, result.questions))
        result = matching.match(RECORDS, id_column="id", ask=5, labels=pl.concat(answers))
    assert f1(PEOPLE, result.crosswalk) > f1(PEOPLE, first.crosswalk) + 0.1
    assert result.review.height < first.review.height


def test_a_pass_is_suggested_for_matches_that_blocking_missed():
    records = companies(200, typos=0, blanks=0).unique("entity", keep="first", maintain_order=True).drop("entity")
    moved = records.head(3).with_columns(pl.col("id") + "m", pl.selectors.exclude("id", "vat_number").str.reverse())
    records = pl.concat([records, moved])
    rule_set = rules("""
        fields: {company: company_name, city: text, vat_number: identifier}
        blocking: {passes: [{name: name, key: company}]}
        compare: [{field: company}]
    """)
    labels = pl.DataFrame({"left_key": records["id"].head(3), "right_key": records["id"].tail(3), "label": "match"})
    prepared = prepare(records, rule_set)
    candidates, _ = pipeline.block(prepared)
    found = pipeline.suggest_blocking_rule(
        prepared, candidates, find_labels(Table.of("labels", labels), prepared.records)
    )
    assert [part.field for part in found.key] == ["vat_number"]
    assert pipeline.suggest_blocking_rule(prepared, candidates, no_labels()) is None
    warning = matching.match(records, rule_set, labels=labels).summary["warnings"][-1]
    assert warning.startswith("Blocking missed 3 ")
    assert '"field": "vat_number"' in warning


def test_a_label_on_a_missed_pair_widens_a_learned_rules_search_to_others_like_it():
    records = companies(200, copies=(1,), typos=0, blanks=0).drop("entity")
    copies = records.head(3).with_columns(pl.col("id") + "m", company="X" + pl.col("company"))
    records = pl.concat([records, copies])
    rule_set = rules("""
        fields: {company: company_name, street: street, vat_number: vat_number}
        blocking: {passes: [{name: name, key: company}]}
        rules: [{name: learned, kind: learned, compare: [{field: company}, {field: street}, {field: vat_number}]}]
    """)
    assert matching.match(records, rule_set).pairs.is_empty()
    taught = matching.match(records, rule_set, labels=frame("left_key,right_key,label / r0,r0m,match"))
    assert len(taught.rules.blocking.passes) == 2
    assert {"r1 r1m", "r2 r2m"} <= set(by_pair(taught, "score"))
    audited = matching.match(records, rule_set, labels=frame("left_key,right_key,label,origin / r0,r0m,match,audit"))
    assert audited.rules.blocking == rule_set.blocking
