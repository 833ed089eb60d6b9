import pytest
from scipy.stats import beta

from matching.evaluation import Audited, share_right
from tests.stewardship.patterns.two_patterns import SUPPLIERS, same, settle, twice
from tests.stewardship.review.test_forecasts import previewed_and_real
from tests.stewardship.scene import text, work


def audited(scene, api, settlement):
    return list(scene.campaign.tasks.filter(pk__in=api.post(f"settlements/{settlement['id']}/audit")["task_ids"]))


def say(scene, tasks, verdict):
    scene.label([(task.left.key, task.right.key, verdict) for task in tasks], origin="audit")
    work()


def test_one_large_settlement_has_the_interval_of_clopper_and_pearson_and_several_weigh_by_size():
    found = share_right([Audited(10**7, 37, 3)])
    assert (found.low, found.high) == pytest.approx((beta.ppf(0.025, 37, 4), beta.ppf(0.975, 38, 3)), abs=1e-3)
    assert share_right([Audited(900, 20, 0), Audited(100, 10, 10)]).value == 0.95


@pytest.mark.services
def test_the_quality_page_says_how_right_settled_pairs_are_and_a_new_sample_leaves_their_audit_waiting(queued, owner):
    settlement = settle(queued, owner, same(queued), "match")
    assert "Right, of 35 settled as the same not measured yet" in text(queued.owner.get(queued.url("quality")))
    tasks = audited(queued, owner, settlement)
    say(queued, tasks[:2], "distinct")
    say(queued, tasks[2:10], "match")
    (settled,) = owner.get("quality")["settled"]
    right = settled.pop("right")
    assert settled == {"verdict": "match", "pairs": 35, "answered": 10, "wrong": 2, "measured": 35}
    assert 8 / 35 < right["low"] < right["value"] == 0.8 < right["high"] <= round(33 / 35, 6)
    assert "settled as the same 80.0% 95% sure to be from" in text(queued.owner.get(queued.url("quality")))
    owner.post("samples", 202, size=5)
    work()
    assert queued.campaign.tasks.filter(pk__in=[task.pk for task in tasks[10:]], state="new").count() == 10


@pytest.mark.services
def test_what_a_kept_pattern_settles_later_is_audited_and_forecast_too(queued, owner):
    settlement = settle(queued, owner, same(queued), "match")
    owner.post(f"settlements/{settlement['id']}/keep")
    queued.load(SUPPLIERS + twice(71) + twice(72))
    queued.run()
    later = [task for task in audited(queued, owner, settlement) if task.left.key in ("a71", "a72")]
    say(queued, later[:1], "distinct")
    say(queued, later[1:], "match")
    (settled,) = owner.get("quality")["settled"]
    assert (settled["pairs"], settled["measured"], settled["right"]["value"]) == (37, 2, 0.5)
    assert owner.get("settlements")["items"][0]["audited_wrong"] == 1
    assert previewed_and_real(queued, merge=0.95, review=0.6) == (62, 62)
