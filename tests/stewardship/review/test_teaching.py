import pytest

import matching
from stewardship.review.models import Teaching
from stewardship.review.teaching import campaigns_behind
from tests.stewardship.examples import RULES
from tests.stewardship.review.taught import SUPPLIERS, TRUTH, start, teach
from tests.stewardship.rules.forms import draft_yaml, edit, press, save
from tests.stewardship.scene import text, work


def model(version):
    return version.rules.learned_rule.fitted_model


def test_a_proposal_carries_its_model_and_match_gives_the_same_entities_with_it(learned):
    version = learned.campaign.latest_rule_set()
    assert model(version).labels == 0
    result = matching.match({"erp": SUPPLIERS.drop("entity")}, matching.parse_rules(version.yaml))
    assert dict(result.crosswalk.select("source_key", "entity_id").iter_rows()) == learned.ids()


def test_each_answer_refits_and_adopting_makes_a_version_that_has_learned(learned):
    start(learned)
    before = learned.campaign.latest_rule_set()
    asked = teach(learned, 12, refit_every=4)
    assert len(set(asked)) == 12
    assert {row["origin"] for row in learned.export("labels")} == {"teaching"}
    assert [labels for labels, _ in Teaching.objects.get().history] == [0, 4, 8, 12]
    assert "Learned from 12 answers" in text(learned.steward.get(learned.url("teaching-progress")))
    assert learned.campaign.latest_rule_set() == before

    learned.owner.post(learned.url("adopt-teaching"))
    work()
    adopted = learned.campaign.latest_rule_set()
    assert (adopted.author, model(adopted).labels) == (learned.owner.user, 12)
    assert learned.campaign.runs.get(number=2).rule_set == adopted
    assert "fitted to the data and 12 answers" in text(learned.owner.get(learned.url("rules-versions")))


def test_a_steward_does_not_wait_for_the_refit(learned):
    start(learned)
    assert len(teach(learned, 5, refit_every=99)) == 5
    assert "learning from the latest" in text(learned.steward.get(learned.url("teaching-progress")))


def test_a_question_that_later_answers_imply_is_not_asked(learned):
    start(learned)
    first = learned.ask(page="teaching")
    ends = (first["task"].left.key, first["task"].right.key)
    learned.label([(end, next(key for key in TRUTH if key not in ends), "match") for end in ends])
    assert learned.ask(page="teaching")["task"] != first["task"]


def test_a_pair_asked_for_both_teaching_and_review_goes_to_one_steward(learned):
    start(learned)
    held = learned.ask(learned.teammate)["task"]
    learned.campaign.tasks.filter(queue="teaching").delete()
    learned.campaign.tasks.create(left=held.left, right=held.right, queue="teaching")
    assert learned.ask(page="teaching") is None


def test_a_teaching_answer_can_be_undone(learned):
    start(learned)
    (asked,) = teach(learned, 1)
    last = learned.steward.get(learned.url("teaching")).context["last"]
    again = learned.steward.post(learned.url("undo", last.action_id), headers={"HX-Request": "true"}).context["task"]
    work()
    assert (again.left.key, again.right.key) == asked
    assert [labels for labels, _ in Teaching.objects.get().history] == [0]


def test_changed_comparisons_are_fitted_by_the_next_run_and_the_model_joins_a_version(learned):
    start(learned)
    teach(learned, 3, refit_every=3)
    press(learned, "matching", "remove", "rules-0-compare-2")
    assert "may differ somewhat" in text(learned.owner.get(learned.url("rules-answer", "pair")))
    save(learned)
    assert "changed since this run" in text(learned.owner.post(learned.url("adopt-teaching"), follow=True))
    run = learned.run()
    assert run.rule_set == learned.campaign.latest_rule_set()
    assert (run.rule_set.note, model(run.rule_set).labels) == ("Fitted by run 2", 3)


def test_an_edit_elsewhere_keeps_the_model(learned):
    edit(learned, "matching", {"rules-0-name": "renamed"})
    assert matching.parse_rules(draft_yaml(learned)).learned_rule.fitted_model == model(
        learned.campaign.latest_rule_set()
    )


def test_the_editor_scores_two_records_as_the_run_did(learned):
    question = learned.ask()
    keys = {"one": question["task"].left.key, "other": question["task"].right.key}
    answer = learned.owner.get(learned.url("rules-answer", "pair"), keys).context["answer"]
    assert (answer.score, answer.is_provisional) == (question["task"].score, False)
    assert "Together" in text(learned.steward.get(learned.url("review")))


def test_written_rules_say_that_they_do_not_learn(matched):
    matched.steward.post(matched.url("start-teaching"))
    assert "These rules do not learn" in text(matched.steward.get(matched.url("teaching")))


def test_a_match_that_blocking_missed_leads_to_a_pass_that_finds_it(matched):
    matched.decide("3", "4", "match")
    matched.use(RULES + "blocking: {passes: [{name: phone, key: phone}]}")
    matched.run()
    assert "1 pair labelled the same was never compared" in text(matched.owner.get(matched.url("run", 2)))
    for _ in range(2):
        matched.owner.post(matched.url("add-suggested-pass", 2))
    save(matched)
    summary = matched.run().summary
    assert (len(summary["passes"]), summary["missed_matches"]) == (2, 0)


@pytest.mark.services
def test_skipped_questions_make_room_for_others(learned):
    start(learned)
    skipped = set()
    while question := learned.ask(page="teaching"):
        skipped.add(question["task"])
        learned.answer(question, "skip")
    work()
    assert learned.ask(page="teaching")["task"] not in skipped
    assert not list(campaigns_behind())


def test_adopting_what_a_match_that_was_never_compared_taught_widens_the_search(scene):
    rules = """
format: 1
columns: {key: id}
fields: [{name: name, type: company_name}, {name: street, type: street}, {name: postcode, type: postcode}]
blocking: {passes: [{name: postcode, key: [{field: postcode}]}]}
rules: [{name: learned, kind: learned, compare: [{field: name}, {field: street}, {field: postcode}]}]
"""
    moved = "".join(
        f"{key},{name},{street},{postcode}\n"
        for key, name, street, postcode in (
            ("x1", "Quillon Zinc Ltd", "7 Yarrow Quay", "ZE1 0AA"),
            ("x2", "Quillon Zinc Limited", "7 Yarrow Quay", ""),
        )
    )
    scene.matched(SUPPLIERS.select("id", "name", "street", "postcode").write_csv() + moved, rules)
    start(scene)
    scene.label([("x1", "x2", "match")], origin="review")
    teach(scene, 2)
    scene.owner.post(scene.url("adopt-teaching"))
    work()
    run = scene.campaign.runs.latest("pk")
    assert (run.summary["missed_matches"], run.learned_from) == (0, 3)
    assert len(scene.campaign.latest_rule_set().rules.blocking.passes) == 2
