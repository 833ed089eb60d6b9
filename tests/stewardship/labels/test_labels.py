import pytest

from stewardship.labels.models import Label
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.scene import text


def address(scene, one, other, route="label"):
    return scene.url(route, scene.record(one).pk, scene.record(other).pk)


def correction(scene, one, other, answer):
    shown = scene.teammate.get(address(scene, one, other)).context
    held = shown["label"].decision_id if shown["label"] else ""
    return {"answer": answer, "held": held, "seen": " ".join(map(str, shown["question"].seen))}


def listed(scene, **filters):
    return sorted(label.left.key for label, _ in scene.steward.get(scene.url("labels"), filters).context["rows"])


@pytest.mark.services
def test_labels_are_filtered(matched):
    matched.decide("3", "4", "match")
    matched.answer(matched.ask(), "skip")
    matched.decide("5", "6", "distinct", matched.teammate)
    matched.label([("1", "7", "distinct")])
    assert listed(matched) == ["1", "3", "5"]
    assert listed(matched, verdict="distinct") == ["1", "5"]
    assert listed(matched, verdict="distinct", origin="review") == listed(matched, steward="TEAMMATE") == ["5"]
    assert listed(matched, q="tilney") == ["3"]
    assert listed(matched, until="2001-01-01") == []


@pytest.mark.services
def test_a_correction_supersedes_and_both_decisions_stay(matched):
    matched.decide("3", "4", "match")
    matched.posted(
        matched.teammate, address(matched, "3", "4", "correct-label"), correction(matched, "3", "4", "distinct")
    )
    first, second = matched.campaign.decisions.order_by("pk")
    assert (first.verdict, second.supersedes, Label.objects.get().decision) == ("match", first, second)
    assert (second.origin, second.score, second.rule_set.number) == ("review", first.score, first.rule_set.number)
    assert matched.groups() == ["1+2"]


def test_a_correction_of_a_label_that_changed_meanwhile_is_refused(matched):
    sent = correction(matched, "3", "4", "distinct")
    matched.decide("3", "4", "match")
    assert "changed after you looked" in text(matched.teammate.post(address(matched, "3", "4", "correct-label"), sent))
    assert Label.objects.get().verdict == "match"


def test_a_label_survives_a_rule_change(matched):
    matched.decide("3", "4", "match")
    matched.use(RULES.replace("review: 0.7", "review: 0.85"))
    matched.run()
    assert "3+4" in matched.groups()


@pytest.mark.services
def test_a_change_in_a_compared_field_makes_a_label_stale_until_it_is_answered_again(matched):
    matched.decide("3", "4", "match")
    matched.load(SUPPLIERS.replace("4 Mill Lane,York,,", "4 Mill Lane,YORK,,a note"))
    matched.run()
    assert listed(matched, stale="on") == []
    matched.load(SUPPLIERS.replace("3,Tilney Foods,4 Mill Lane", "3,Wren Books,7 Kiln Yard"))
    matched.run()
    assert listed(matched, stale="on") == ["3"]
    assert "3+4" in matched.groups()
    assert "Tilney Foods" in text(matched.steward.get(address(matched, "3", "4")))
    matched.decide("5", "6", "distinct")
    assert matched.ask()["task"].left.key == "3"
    assert "a record has changed since" in text(matched.steward.get(matched.url("review")))
    matched.decide("3", "4", "distinct")
    assert (listed(matched, stale="on"), matched.groups()) == ([], ["1+2"])


def test_a_label_is_fresh_again_when_the_record_changes_back(matched):
    matched.decide("3", "4", "match")
    for content in (SUPPLIERS.replace("3,Tilney", "3,Wren"), SUPPLIERS):
        matched.load(content)
        matched.run()
    assert listed(matched, stale="on") == []
    assert matched.question("3", "4")["task"].state == "resolved"
