"""Answers as people give them: in any order, lopsided, and now and then wrong."""

from functools import cache

import polars as pl
import pytest

import matching
from matching import pipeline
from matching.cluster import no_labels
from matching.evaluation import queue_after_teaching
from matching.learning import teach
from tests.matching.examples import prepare
from tests.matching.learning.invented import companies, households


class Lesson:
    """One file with its feature matrix. Pairs are by row number."""

    def __init__(self, people):
        records = people.drop("entity")
        self.rules = matching.match(records, id_column="id").rules
        prepared = prepare(records, self.rules)
        self.prepared, self.candidates = prepared, pipeline.block(prepared)[0]
        self.matrix = pipeline.feature_matrix(prepared, self.candidates, no_labels())
        self.entity = prepared.records.ids["source_key"].replace_strict(dict(people["id", "entity"].rows()))

    def answer(self, pairs):
        same = self.entity.gather(pairs["left"]) == self.entity.gather(pairs["right"])
        label = same.replace_strict({True: "match", False: "distinct"})
        return pairs.select("left", "right", label=label, origin=pl.lit("teaching"))

    def asked(self, count):
        """Right answers to the model's own questions, five at a time."""
        labels = self.answer(self.teach(no_labels()).questions)
        while labels.height < count:
            labels = pl.concat([labels, self.answer(self.teach(labels).questions)])
        return labels

    def teach(self, labels):
        return teach(self.matrix, self.rules, labels, 5)

    def scored(self, labels):
        prepared = pipeline.Prepared(self.teach(labels).rules, self.prepared.records, self.prepared.normalised)
        kept = pipeline.finish(prepared, self.candidates, [pipeline.score(prepared, self.candidates)])[0].kept
        return self.answer(kept).with_columns(kept["score"])

    def waiting(self, labels):
        taught = pipeline.Prepared(self.teach(labels).rules, self.prepared.records, self.prepared.normalised)
        kept = pipeline.finish(self.prepared, self.candidates, [pipeline.score(self.prepared, self.candidates)])[0].kept
        return queue_after_teaching(taught, self.candidates, kept, labels, self.matrix).height

    def f1(self, labels):
        """Of the pairs that score a half or more, with no label binding."""
        found, sizes = self.scored(labels).filter(pl.col("score") >= 5_000), self.entity.unique_counts()
        return 2 * (found["label"] == "match").sum() / (found.height + (sizes * (sizes - 1) // 2).sum())


@cache
def lesson():
    return Lesson(households(400, seed=4, typos=0.3, blanks=0.3))


@cache
def untaught_f1():
    return lesson().f1(no_labels())


def flipped(labels, at):
    return labels.with_columns(
        labels["label"].scatter(at, "match" if labels["label"][at] == "distinct" else "distinct")
    )


def test_labels_in_any_order_give_one_model():
    labels = lesson().asked(30)
    shuffled = labels.sample(fraction=1, shuffle=True, seed=1)
    assert lesson().teach(shuffled).rules == lesson().teach(labels).rules != lesson().rules


@pytest.mark.parametrize("count", [5, 20, 80])
def test_right_answers_do_not_make_it_worse(count):
    assert lesson().f1(lesson().asked(count)) > untaught_f1() - 0.02


def test_right_answers_shorten_the_queue():
    assert lesson().waiting(lesson().asked(80)) < lesson().waiting(no_labels())


@pytest.mark.parametrize("label", ["match", "distinct"])
def test_answers_that_are_all_the_same_do_little_harm(label):
    """They are the best pairs of the review band that have this answer, as a steward meets them."""
    band = lesson().scored(no_labels()).filter(pl.col("score") < 9_000, label=label)
    labels = band.sort(-pl.col("score"), "left", "right").head(20).drop("score")
    labels = labels.with_columns(origin=pl.lit("review"))
    assert labels.height == 20
    assert lesson().f1(labels) > untaught_f1() - 0.04


@pytest.mark.parametrize("at", [0, 9, 19])
def test_one_wrong_answer_in_twenty_does_little_harm(at):
    assert lesson().f1(flipped(lesson().asked(20), at)) > untaught_f1() - 0.03


def test_a_plainly_wrong_answer_is_the_most_doubted():
    right = lesson().asked(20).head(19)
    sure = lesson().scored(no_labels()).filter(label="match").top_k(1, by="score").drop("score")
    taught = lesson().teach(pl.concat([right, flipped(sure, 0)]))
    assert taught.doubted["left", "right"].row(0) == sure["left", "right"].row(0)
    assert lesson().teach(pl.concat([right, sure])).doubted.join(sure, ["left", "right"]).is_empty()


def test_twenty_answers_settle_a_clean_file_and_five_do_not_settle_a_worn_one():
    clean = Lesson(households(100, typos=0, blanks=0))
    assert clean.teach(clean.asked(20)).is_settled
    assert not lesson().teach(lesson().asked(5)).is_settled


def test_teaching_is_settled_once_its_answers_have_emptied_the_queue():
    firms = Lesson(companies(300))
    labels = firms.asked(40)
    assert firms.waiting(labels) < 10
    assert firms.teach(labels).is_settled


def test_calling_two_unrelated_records_the_same_is_doubted():
    one = lesson()
    wrong = flipped(one.answer(pl.DataFrame({"left": [3], "right": [500]})), 0)
    labels = pl.concat([one.asked(20).head(19), wrong], how="vertical_relaxed")
    matrix = pipeline.feature_matrix(one.prepared, one.candidates, labels)
    assert wrong["label"][0] == "match"
    assert teach(matrix, one.rules, labels, 5).doubted["left", "right"].row(0) == (3, 500)


def test_splitting_the_likeliest_wrong_pairs_by_hand_does_not_undo_what_was_taught():
    taught = lesson().asked(20)
    wrong = lesson().scored(taught).filter(label="distinct").join(taught, ["left", "right"], "anti")
    splits = wrong.top_k(20, by="score").drop("score").with_columns(origin=pl.lit("search"))
    assert lesson().f1(pl.concat([taught, splits])) > lesson().f1(taught) - 0.02


def test_pairs_that_plainly_differ_do_not_bring_back_an_objection_that_matches_have_lifted():
    one = lesson()
    pairs = one.answer(one.matrix).with_columns(one.matrix["prior", "objections"])
    sole = pairs.filter(pl.col("objections").bitwise_count_ones() == 1)
    objection = sole.filter(label="match")["objections"].mode().min()
    sole = sole.filter(objections=objection)
    matches, plain = sole.filter(label="match").head(3), sole.filter(label="distinct").bottom_k(2, by="prior")
    assert (matches.height, plain.height) == (3, 2)
    model = one.teach(pl.concat([matches, plain]).drop("prior", "objections")).rules.learned_rule.model
    assert model.unpacked().waived == objection
