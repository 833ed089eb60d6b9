import subprocess
import sys
from functools import cache

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import matching
from matching import pipeline
from matching.cluster.labels import no_labels
from tests.matching.examples import prepare, rules
from tests.matching.learning.invented import Inventor, answer, companies, f1, households, songs, two_files
from tests.shared import ROOT

PEOPLE = households(300, typos=0.25, blanks=0.2)
RECORDS = PEOPLE.drop("entity")


@cache
def taught():
    labels = answer(PEOPLE, matching.match(RECORDS, id_column="id", ask=40).questions)
    return matching.match(RECORDS, id_column="id", labels=labels), labels


def scores(result):
    return result.pairs.select("left_key", "right_key", "score", pl.selectors.starts_with("part."))


@pytest.mark.parametrize(
    ("records", "floor"),
    [
        (households(600), 0.96),
        (companies(1_000), 0.96),
        (songs(1_000), 0.93),
        (companies(1_500, copies=(1,) * 30 + (2,)), 0.9),
        (companies(40, copies=(1, 2, 5, 20, 100)), 0.96),
    ],
    ids=["households", "tenants", "albums", "rare duplicates", "large entities"],
)
def test_accuracy_without_labels(records, floor):
    assert f1(records, matching.match(records.drop("entity"), id_column="id", threshold=0.5).crosswalk) >= floor


def test_accuracy_when_linking():
    truth, files = two_files(songs(1_000))
    assert f1(truth, matching.match(files, id_column="id", link=True, threshold=0.5).crosswalk) >= 0.95


def test_one_entity_of_800_spellings_does_not_harm_the_recall_on_other_rows():
    others, invent = companies(600), Inventor(2)
    giant = {"company": "Consolidated Northern Railways Ltd", "street": "100 Victoria Embankment", "city": "London"}
    giant |= {"postcode": "30417", "phone": "207-946-0321", "vat_number": "GB365209184"}
    spellings = invent.frame([giant], (1_000,), typos=0.6, blanks=0.1).unique(list(giant), maintain_order=True)[:800]
    both = pl.concat([others, spellings.with_columns(id="g" + pl.col("id"))])
    alone, beside = (matching.match(rows.drop("entity"), id_column="id").crosswalk for rows in (others, both))
    assert spellings.height == 800
    assert f1(others, beside) > max(f1(others, alone) - 0.03, 0.9)


def test_a_rare_value_counts_for_more_than_a_common_one():
    """Thirty other records are called Anna Smith, and none Anna Zyzzq."""

    def called(rows, surname, key):
        return rows.with_columns(id=key, first_name=pl.lit("anna"), last_name=pl.lit(surname), born=pl.lit(""))

    added = [called(RECORDS.head(1), name, pl.lit(name + side)) for name in ("smith", "zyzzq") for side in "12"]
    namesakes = called(RECORDS.tail(30), "smith", "n" + pl.col("id"))
    prepared = prepare(pl.concat([RECORDS, namesakes, *added]), taught()[0].rules)
    candidates, row = pipeline.block(prepared)[0], prepared.records.ids["source_key"].index_of
    common, rare = (
        pipeline.score_pair(prepared, candidates, row(f"{name}1"), row(f"{name}2"))["part.name"][0]
        for name in ("smith", "zyzzq")
    )
    assert common < rare


def test_stored_rules_give_the_same_scores_and_ignore_new_labels_unless_refitted():
    first, labels = taught()
    stored = matching.parse_rules(matching.dump_rules(first.rules))
    assert stored == first.rules
    assert stored.learned_rule.model.labels == labels.height
    assert_frame_equal(scores(matching.match(RECORDS, stored, labels=labels)), scores(first))
    assert matching.match(RECORDS, stored, labels=labels.head(9)).rules == stored
    assert matching.match(RECORDS, stored, labels=labels.head(9), refit=True).rules.learned_rule.model.labels == 9
    assert matching.match(RECORDS, stored, labels=labels, refit=True).rules == stored


def test_stored_rules_apply_to_a_new_file_in_another_process(tmp_path):
    new, original = households(300, seed=7), taught()[0].rules
    (tmp_path / "rules.yaml").write_text(matching.dump_rules(original))
    new.drop("entity").write_csv(tmp_path / "records.csv")
    script = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r}); import matching; "
        "matching.match(matching.read_table('records.csv'), 'rules.yaml').write('out')"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    here = matching.match(new.drop("entity"), original)
    assert_frame_equal(pl.read_csv(tmp_path / "out/pairs.csv").select(scores(here).columns), scores(here))
    assert matching.read_rules(tmp_path / "out/rules.yaml").learned_rule == original.learned_rule
    assert f1(new, here.crosswalk) > 0.9


def test_scores_do_not_depend_on_the_order_of_rows():
    first, labels = taught()
    again = matching.match(RECORDS.sample(fraction=1, shuffle=True, seed=1), id_column="id", labels=labels)
    assert again.rules == first.rules
    assert_frame_equal(scores(again), scores(first))


@pytest.mark.parametrize("link", [False, True])
def test_shards_and_single_pairs_score_as_a_whole_run_does(link, tmp_path):
    data = two_files(PEOPLE)[1] if link else RECORDS
    labels = answer(PEOPLE, matching.match(data, id_column="id", link=link, ask=20).questions)
    prepared = prepare(data, matching.match(data, id_column="id", link=link, labels=labels).rules)
    candidates, _ = pipeline.block(prepared)
    whole, pairs = pipeline.finish(prepared, candidates, [pipeline.score(prepared, candidates)])

    def stored(shard):
        shard.kept.write_parquet(tmp_path / "kept")
        return pipeline.Scores(pl.read_parquet(tmp_path / "kept"), shard.sample, shard.compared)

    parted, same = pipeline.finish(
        prepared, candidates, [stored(pipeline.score(prepared, candidates, at, 7)) for at in range(7)]
    )
    assert_frame_equal(same, pairs, check_exact=True)
    assert_frame_equal(parted.kept, whole.kept)
    assert_frame_equal(parted.sample, whole.sample)
    doubtful = pairs.filter(rule="learned").sort("score").head(8)
    alone = pl.concat(
        pipeline.score_pair(prepared, candidates, right, left) for left, right in doubtful["left", "right"].rows()
    )
    assert_frame_equal(alone.drop("veto"), doubtful.drop("signature"), check_exact=True)


def test_audit_labels_bind_but_teach_nothing():
    first, labels = taught()
    audit = answer(PEOPLE, matching.match(RECORDS, id_column="id", labels=labels, ask=20).questions)
    audit = audit.with_columns(origin=pl.lit("audit"))
    audited = matching.match(RECORDS, id_column="id", labels=pl.concat([labels, audit]))
    assert audited.rules == first.rules
    entity = dict(audited.crosswalk["source_key", "entity_id"].rows())
    assert [entity[a] == entity[b] for a, b in audit["left_key", "right_key"].rows()] == list(audit["label"] == "match")


def test_evaluate_does_not_fit_on_its_labels():
    labels = taught()[1]
    assert matching.evaluate(RECORDS, labels, id_column="id") == matching.evaluate(
        RECORDS, labels, matching.match(RECORDS, id_column="id").rules
    )


def test_a_model_whose_comparisons_were_edited_is_fitted_again():
    settings = taught()[0].rules.model_dump(exclude_defaults=True)
    settings["rules"][0]["compare"][-1]["method"] = "levenshtein"
    edited = rules(**settings)
    assert edited.needs_fitting
    assert matching.match(RECORDS, edited).rules.learned_rule.fitted_model.labels == 0


def test_a_written_rule_can_come_before_the_learned_one():
    rule_set = rules("""
        fields: {first_name: person_name, last_name: person_name, born: date, phone: phone}
        blocking: {passes: [{name: surname, key: last_name}]}
        rules:
          - {name: sure, kind: conditions, compare: [{field: born}, {field: phone}]}
          - {name: rest, kind: learned, compare: [{field: first_name}, {field: last_name}, {field: born}]}
    """)
    pairs = matching.match(RECORDS, rule_set).pairs
    assert set(pairs.filter(rule="sure")["part.phone"]) == {0.5}
    assert set(pairs.filter(rule="rest")["part.phone"]) == {None}


def test_fitting_leaves_written_rules_alone():
    prepared = prepare(RECORDS, rules("compare: [{field: last_name}]"))
    candidates, _ = pipeline.block(prepared)
    assert pipeline.fit(prepared, candidates, no_labels(), refit=True) is prepared
    assert pipeline.feature_matrix(prepared, candidates, no_labels()) is None


def test_only_one_rule_can_be_learned():
    with pytest.raises(matching.InputError, match="Only one rule can be learned"):
        rules(rules=[{"name": name, "kind": "learned", "compare": [{"field": "x"}]} for name in "ab"])


@pytest.mark.parametrize("kind", ["a list of duplicates", "stale"])
def test_labels_that_would_mislead_teach_nothing(kind):
    known = PEOPLE.join(PEOPLE, "entity").filter(pl.col("id") < pl.col("id_right"))
    listed = known.select(left_key="id", right_key="id_right", label=pl.lit("match"))
    labels = taught()[1].with_columns(stale=True) if kind == "stale" else listed
    result = matching.match(RECORDS, id_column="id", labels=labels)
    assert result.rules.learned_rule.fitted_model.labels == 0 < labels.height
