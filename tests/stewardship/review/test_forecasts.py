"""Each forecast of the queue is set against the tasks that wait once the change has been made."""

import polars as pl
import pytest

import matching
from matching.model import Thresholds
from stewardship.campaigns.access import access_to
from stewardship.campaigns.changes import add_version
from stewardship.pipeline.what_if import start_what_if
from stewardship.review import forecasts
from stewardship.review.assignments import request_review
from stewardship.review.queue import waiting
from stewardship.rules.previews.scores import bands_at
from stewardship.runs.models import Publication
from tests.stewardship.quality import audited
from tests.stewardship.review.taught import start, teach
from tests.stewardship.scene import text, work

SEVERAL_RULES = """
fields: [{name: name, type: company_name}, {name: street, type: street}, {name: city}, {name: phone, type: phone}]
blocking: {passes: [{name: city, key: city}]}
rules:
  - {name: name and phone, min_evidence: 0.9, compare: [{field: name, method: levenshtein, weight: 3}, {field: phone}]}
  - {name: address, compare: [{field: name, method: jaro_winkler}, {field: street, method: levenshtein}]}
thresholds: {merge: 0.9, review: 0.7, floor: 0.4}
"""


def waits(scene):
    return waiting(Publication.of(scene.campaign)).count()


def moved(scene, **thresholds):
    return scene.campaign.latest_rule_set().rules.model_copy(update={"thresholds": Thresholds(**thresholds)})


def previewed_and_real(scene, **thresholds):
    rules = moved(scene, **thresholds)
    forecast = bands_at(rules.thresholds, Publication.of(scene.campaign)).queue
    add_version(scene.campaign, rules, scene.owner.user)
    assert scene.run().published_at
    return forecast, waits(scene)


@pytest.fixture
def worked(scene):
    """It has a label, an answer that is with a validator, and a pair that someone asked for."""
    scene.matched_copy(audited.SUPPLIERS, SEVERAL_RULES)
    scene.answer(scene.ask(), "distinct")
    scene.configure(needs_validation="on")
    scene.answer(scene.ask(), "match")
    asked = pl.DataFrame({"left": [scene.record("1").pk], "right": [scene.record("90").pk]})
    request_review(asked, {}, access_to(scene.campaign.pk, scene.owner.user))
    work()
    return scene


@pytest.mark.parametrize(("merge", "review"), [(0.9, 0.7), (0.62, 0.45), (0.99, 0.92), (0.98, 0.3)])
def test_the_editor_previews_what_then_waits(worked, merge, review):
    forecast, real = previewed_and_real(worked, merge=merge, review=review)
    assert forecast == real > 0


def test_a_what_if_counts_what_waits_and_what_then_waits(worked):
    before, run = waits(worked), start_what_if(worked.campaign, worked.owner.user, moved(worked, merge=0.7, review=0.5))
    work()
    run.refresh_from_db()
    said = [run.comparison[side]["queue"] for side in ("live", "draft")]
    add_version(worked.campaign, moved(worked, merge=0.7, review=0.5), worked.owner.user)
    worked.run()
    assert said == [before, waits(worked)] and before != waits(worked)


def test_the_advice_on_a_threshold_counts_what_then_waits(scene):
    scene.matched_copy(audited.SUPPLIERS, audited.RULES)
    audited.draw(scene, 70, seed=3)
    audited.answer_sample(scene)
    page = audited.page(scene, precision=55)
    advice = page.context["advice"]
    assert not advice.is_in_use
    add_version(
        scene.campaign, scene.campaign.latest_rule_set().rules.with_threshold(advice.shown.threshold / 1e4), None
    )
    scene.run()
    assert f"and {waits(scene)} pairs wait for review" in text(page)


def test_teach_counts_what_waits_once_it_is_adopted_and_so_do_other_thresholds_of_a_learned_rule(learned):
    start(learned)
    assert f"{waits(learned)} pairs wait for review" in text(learned.owner.get(learned.url("teaching-progress")))
    teach(learned, 10, refit_every=5)
    before, said = waits(learned), text(learned.owner.get(learned.url("teaching-progress")))
    learned.posted(learned.owner, learned.url("adopt-teaching"), {})
    assert f"{waits(learned)} pairs would wait for review, against {before} now" in said
    assert not learned.campaign.tasks.filter(queue="teaching").exclude(state="resolved")
    forecast, real = previewed_and_real(learned, merge=0.55, review=0.3)
    assert forecast == real


def test_the_summary_of_match_counts_what_waits_in_a_campaign(scene):
    scene.matched_copy(audited.SUPPLIERS, SEVERAL_RULES)
    result = matching.match({"erp": audited.TRUTH.drop("entity")}, scene.campaign.latest_rule_set().rules)
    assert result.summary["unanswered_pairs"] == waits(scene) != result.summary["review_pairs"]


def test_a_forecast_is_not_given_where_it_would_keep_a_page_waiting(worked, monkeypatch):
    run = Publication.of(worked.campaign).run
    monkeypatch.setattr(forecasts, "MOST_RECORDS", 100)
    assert forecasts.at_thresholds(run, Thresholds(merge=0.9, review=0.6)) is None
