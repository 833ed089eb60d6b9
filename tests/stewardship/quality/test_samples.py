import re
from itertools import combinations

import polars as pl
import pytest

import matching
from matching.evaluation import WIDER, wider
from stewardship.audit.models import Entry
from stewardship.jobs.models import Step
from stewardship.jobs.scheduler import MAX_ATTEMPTS
from stewardship.labels.models import Decision
from stewardship.pipeline.what_if import start_what_if
from stewardship.quality.answers import evaluate_run
from stewardship.rules.drafts import Editing
from stewardship.runs.models import Publication
from stewardship.tasks import STEP_HANDLERS
from tests.stewardship import scene as small
from tests.stewardship.quality.audited import (
    ENTITY,
    RULES,
    SUPPLIERS,
    answer_sample,
    draw,
    page,
    quality,
    sheet,
    true_rates,
    verdict,
)
from tests.stewardship.scene import text, work


@pytest.fixture
def run(scene):
    return scene.matched_copy(SUPPLIERS, RULES)


@pytest.fixture
def audited(run):
    draw(run, 200)
    answer_sample(run)
    return run


def estimates(scene):
    current = quality(scene).current
    return current.estimated_precision, current.estimated_recall


def open_tasks(scene):
    return set(scene.campaign.tasks.filter(queue="audit", state="new").values_list("left__key", "right__key"))


def test_until_a_sample_is_answered_nothing_is_measured(run):
    doubtful = run.campaign.tasks.filter(queue="review").order_by("pk").values_list("left__key", "right__key")
    run.label([(*keys, verdict(*keys)) for keys in doubtful[:5]])
    assert estimates(run) == (None, None)
    draw(run, 100)
    assert "matches that merge not measured yet" in text(page(run))


def test_a_sample_of_every_pair_gives_the_true_figures_with_no_doubt(run, monkeypatch):
    monkeypatch.setattr(wider, "NEAREST_SHOWN", 15)  # so that a fifth of the largest sample holds them all
    draw(run, 10_000)
    answer_sample(run)
    for found, true in zip(estimates(run), true_rates(run), strict=True):
        assert (found.low, found.value, found.high) == pytest.approx((true,) * 3, abs=1e-5)


def test_the_intervals_hold_the_truth_and_answers_outside_the_sample_do_not_move_them(audited):
    before, counted = estimates(audited), quality(audited).labels["distinct"]
    for found, true in zip(before, true_rates(audited), strict=True):
        assert found.low <= round(true, 6) <= found.high
    drawn = set(audited.campaign.draws.values_list("left__key", "right__key"))
    others = {(str(n), str(n + 9)) for n in range(1, 99)} - drawn
    audited.label([(*keys, "distinct") for keys in others if verdict(*keys) == "distinct"])
    work()
    assert quality(audited).labels["distinct"] > counted + 50
    assert estimates(audited) == before


def test_a_task_hides_the_score_and_its_label_keeps_it(matched):
    draw(matched, 400)
    question = matched.question("3", "4", "audit")
    shown = text(matched.steward.get(matched.url("audit")))
    assert "its score is hidden" in shown
    assert "%" not in shown
    matched.answer(question, "match")
    decision = Decision.objects.get()
    assert (decision.origin, decision.score) == ("audit", 7500)
    assert quality(matched).drawing.counts["answered"] == 1
    assert "with a chance of 1 in 1." in text(matched.owner.get(matched.url("label", *question["task"].ends)))


@pytest.mark.services
def test_tasks_come_in_the_order_of_the_spreadsheet_which_shows_no_score(run):
    draw(run, 60)
    pairs = sheet(run)
    assert not {"score", "band", "stratum", "chance"} & set(pairs[0])
    for row in pairs[:3]:
        question = run.ask(page="audit")
        assert (question["task"].left.key, question["task"].right.key) == (row["left_key"], row["right_key"])
        run.answer(question, "unsure")
    assert sheet(run) == pairs[3:]


def test_a_drawn_pair_that_is_already_answered_keeps_its_answer(matched):
    matched.decide("3", "4", "match")
    draw(matched, 400)
    assert ("3", "4") not in open_tasks(matched)
    assert ("5", "6") in open_tasks(matched)
    assert quality(matched).drawing.counts["answered"] == 1


def test_unsure_answers_widen_the_intervals(run):
    draw(run, 200)
    answer_sample(run, lambda one, other: "unsure" if int(one) % 3 == 0 else verdict(one, other))
    doubtful = estimates(run)
    unsure = run.campaign.labels.filter(verdict="unsure").values_list("left__key", "right__key")
    run.label([(*keys, verdict(*keys)) for keys in unsure])
    assert all(wide.low < firm.low for wide, firm in zip(doubtful, estimates(run), strict=True))


@pytest.mark.services
def test_a_larger_sample_keeps_every_answer_and_a_new_one_withdraws_the_old_tasks(audited):
    draw(audited, 260)
    first = open_tasks(audited)
    assert len(first) == 60
    draw(audited, 260, afresh="on")
    assert open_tasks(audited) == {(row["left_key"], row["right_key"]) for row in sheet(audited)} != first
    assert Entry.objects.filter(event="sample").count() == 3


def test_asking_twice_draws_once(run):
    draw(run, 50)
    draw(run, 50)
    assert run.campaign.samples.count() == 1


@pytest.mark.parametrize("size", [0, 10_001, "many"])
def test_a_size_out_of_range_is_refused(matched, size):
    assert "Pairs: " in text(draw(matched, size))
    assert not matched.campaign.samples.exists()


def test_there_is_no_sample_before_a_run(scene):
    assert "there is no run yet" in text(draw(scene, 400))


def test_a_failed_drawing_says_why_and_can_be_tried_again(matched):
    def full(attempt):
        raise OSError(28, "No space left on device")

    matched.owner.post(matched.url("draw-sample"), {"size": 400})
    assert "Drawing the sample" in text(page(matched))
    Step.objects.filter(kind="sample").update(attempt=MAX_ATTEMPTS - 1)
    work(handlers=STEP_HANDLERS | {"sample": full})
    assert "No space left on device" in text(page(matched))
    draw(matched, 400)
    assert open_tasks(matched)


def test_after_a_rule_change_the_sample_is_reweighted_and_asks_for_a_top_up(audited):
    audited.use(RULES.replace("weight: 2", "weight: 4"))
    audited.run()
    wanted = len(sheet(audited))
    assert 0 < wanted < 100
    assert f"Top up the sample with {wanted} answer" in text(page(audited))
    assert len(open_tasks(audited)) == answer_sample(audited)
    assert "Top up" not in text(page(audited))
    for found, true in zip(estimates(audited), true_rates(audited), strict=True):
        assert found.low <= round(true, 6) <= found.high


def test_a_stale_answer_is_asked_for_again_and_the_spreadsheet_renews_it(matched):
    draw(matched, 400)
    answer_sample(matched, lambda *keys: "match" if keys in {("1", "2"), ("3", "4")} else "distinct")
    matched.load(small.SUPPLIERS.replace("Oakes Joinery", "Oakes Joiners"))
    matched.run()
    stale = matched.campaign.labels.filter(is_stale=True).count()
    assert quality(matched).drawing.counts["unanswered"] == stale > 0
    assert answer_sample(matched, lambda *_: "distinct") == stale
    assert quality(matched).drawing.counts["unanswered"] == 0


def test_answers_that_a_model_was_fitted_on_do_not_vouch_for_it(scene):
    scene.load(SUPPLIERS)
    scene.use(re.sub(r"compare: .*", "kind: learned\n    compare: [{field: name}, {field: street}]", RULES))
    training = [keys for keys in combinations(ENTITY, 2) if verdict(*keys) == "match" or keys[0] == "1"]
    scene.label([(*keys, verdict(*keys)) for keys in training], "teaching")
    scene.run()
    draw(scene, 200)
    answer_sample(scene)
    taught = scene.campaign.labels.filter(decision__origin="teaching").values_list("left", "right")
    drawn = set(scene.campaign.draws.values_list("left", "right"))
    assert quality(scene).drawing.counts["taught"] == len(drawn & set(taught)) > 0
    assert "can count against it, but never for it" in text(page(scene))
    assert evaluate_run(scene.campaign.runs.get()).current == quality(scene).current


def test_the_page_the_command_line_and_a_runs_files_agree(audited):
    frames = {"erp": pl.read_csv(SUPPLIERS.encode(), infer_schema=False)}
    labels = pl.DataFrame(audited.export("labels"))
    by_file = matching.evaluate(frames, labels, audited.campaign.latest_rule_set().rules)
    assert by_file.current.estimated_recall
    assert list(by_file) == quality(audited).rows == list(evaluate_run(Publication.of(audited.campaign).run))


def test_a_run_can_be_measured_before_it_is_published(audited):
    audited.use(RULES.replace("merge: 0.9", "merge: 0.7"))
    unpublished = audited.run(until="publish")
    assert evaluate_run(unpublished).current == next(row for row in quality(audited).rows if row.threshold == 0.7)


def test_an_open_page_is_sent_again_only_when_something_has_changed(matched):
    def poll(state):
        return matched.steward.get(matched.url("quality"), {"seen": state}, headers={"HX-Request": "true"}).status_code

    state = page(matched).context["state"]
    assert poll(state) == 204
    matched.answer(matched.question("3", "4"), "match")
    assert poll(state) == 200


@pytest.mark.services
def test_each_kind_of_mistake_is_listed_and_opens_its_pair(scene):
    scene.matched(rules=small.RULES + "blocking: {passes: [{name: city, key: city}]}")
    scene.label([("1", "2", "distinct"), ("3", "4", "match"), ("6", "7", "match"), ("5", "6", "distinct")])
    work()
    page(scene)
    work()
    assert quality(scene).mistakes == {"wrong": 1, "missed": 1, "uncompared": 1}
    for kind, keys in {"wrong": "12", "missed": "34", "uncompared": "67"}.items():
        listed = scene.steward.get(scene.url("mistakes"), {"kind": kind})
        address = scene.url("label", *(scene.record(key).pk for key in keys))
        assert listed.context["page"].paginator.count == 1
        assert address in listed.content.decode()
        assert scene.steward.get(address).status_code == 200


def test_a_known_match_that_was_never_compared_lowers_recall(scene):
    scene.matched(rules=small.RULES + "blocking: {passes: [{name: city, key: city}]}")
    draw(scene, 400)
    answer_sample(scene, lambda *keys: "match" if keys == ("1", "2") else "distinct")
    assert estimates(scene)[1].value == 1
    scene.label([("6", "7", "match")])
    work()
    page(scene)
    work()
    assert estimates(scene)[1].value == 0.5


def test_a_wanted_precision_gives_a_threshold_and_one_click_makes_it_a_draft(run):
    draw(run, 10_000)
    answer_sample(run)
    advice = page(run, precision=80).context["advice"]
    pairs = Publication.of(run.campaign).pairs()

    def precision(threshold):
        merges = [verdict(*keys) for keys in pairs.filter(score__gte=threshold).values_list("left__key", "right__key")]
        return merges.count("match") / len(merges)

    threshold = advice.shown.threshold
    assert precision(threshold) >= 0.8
    assert threshold < 9000
    assert "Put it in a draft" not in text(page(run, run.steward, precision=80))
    assert run.owner.post(run.url("use-threshold"), {"threshold": threshold}, follow=True).status_code == 200
    assert Editing.of(run.campaign).rules.thresholds.merge == threshold / 10_000
    assert run.campaign.latest_rule_set().rules.thresholds.merge == 0.9


def test_a_precision_that_the_sample_cannot_show_yet_asks_for_labels_that_do(run):
    draw(run, 40)
    answer_sample(run)
    assert "299 random merges" in text(page(run, precision=99))
    wanted = page(run, precision=99).context["advice"].needed.labels
    run.owner.post(run.url("draw-proof"), {"precision": 99})
    work()
    assert "They are already in the sample" in text(page(run, precision=99))
    assert answer_sample(run) == wanted
    assert page(run, precision=99).context["advice"].shown.at_least >= 0.99


@pytest.mark.parametrize("wanted", ["100", "nan", "high"])
def test_an_impossible_precision_is_refused(audited, wanted):
    assert "Give a percentage from 50 to 99.95" in text(page(audited, precision=wanted))


def test_a_drawn_pair_that_is_answered_in_review_stays_an_audit_pair(matched):
    draw(matched, 400)
    matched.decide("3", "4", "match")
    assert matched.campaign.labels.get().decision.origin == "audit"


def test_a_what_if_that_narrows_the_blocking_shows_the_recall_that_it_costs(audited):
    narrower = matching.parse_rules(RULES.replace("key: city", "key: name"))
    run = start_what_if(audited.campaign, audited.owner.user, narrower)
    work()
    run.refresh_from_db()
    live, draft = (run.comparison[side]["estimates"]["recall"]["value"] for side in ("live", "draft"))
    assert draft < live
    assert f"Recall, by the sample {live:.1%}" in text(audited.owner.get(audited.url("run", run.number)))


def test_matches_that_blocking_missed_are_asked_in_the_audit_and_lower_recall(scene):
    scene.matched_copy(SUPPLIERS, RULES.replace("key: city", "key: name"))
    draw(scene, 200)
    assert "Matches that blocking missed not measured yet" in text(page(scene))
    assert "Recall among compared pairs" in text(page(scene))
    drawn = scene.campaign.draws.filter(stratum__lte=WIDER).values_list("left__key", "right__key")
    keys = next(keys for keys in drawn if verdict(*keys) == "match")
    scene.answer(scene.question(*keys, "audit"), "match")
    assert scene.campaign.labels.get().decision.origin == "audit"
    answer_sample(scene)

    assert estimates(scene)[1].low <= true_rates(scene)[1] <= estimates(scene)[1].high < 0.8
    shown = text(page(scene))
    assert "The estimate assumes that a missed match is among those" in shown
    assert "Recall among compared pairs" not in shown
    assert "never compared 1" in {row["stratum"] for row in scene.export("labels")}
