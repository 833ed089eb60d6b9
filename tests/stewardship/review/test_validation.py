import pytest

from stewardship.labels.models import Label
from tests.stewardship.scene import text, work


@pytest.fixture
def validator(matched):
    return matched.member("validator", "validator")


def validate(scene, client, answer):
    response = scene.answer(scene.ask(client, "validation"), answer, client, route="validate")
    work()
    return response


def test_an_answer_counts_only_once_a_second_person_validates_it(matched, validator):
    matched.configure(needs_validation=True)
    matched.decide("3", "4", "match")
    assert (matched.question("3", "4")["task"].state, matched.groups()) == ("to_validate", ["1+2"])
    assert "steward answered Same" in text(validator.get(matched.url("validation")))
    validate(matched, validator, "match")
    assert (matched.question("3", "4")["task"].state, matched.groups()) == ("resolved", ["1+2", "3+4"])


def test_a_validator_can_overrule_and_undo(matched, validator):
    matched.configure(needs_validation=True)
    matched.decide("3", "4", "match")
    validate(matched, validator, "distinct")
    assert Label.objects.get().verdict == "distinct"
    matched.undo(validator, "validation")
    assert not Label.objects.exists()
    assert matched.question("3", "4")["task"].state == "to_validate"


def test_nobody_validates_their_own_answer(matched, validator):
    matched.configure(needs_validation=True)
    matched.decide("3", "4", "match", validator)
    assert matched.ask(validator, "validation") is None
    assert "second person" in text(matched.answer(matched.question("3", "4"), "distinct", validator, route="validate"))
    matched.answer(matched.question("3", "4"), "match", validator, route="validate")
    assert not Label.objects.exists()


def test_an_answer_that_has_been_validated_is_no_longer_its_stewards_to_undo(matched, validator):
    matched.configure(needs_validation=True)
    matched.decide("3", "4", "match")
    answered = matched.steward.get(matched.url("review")).context["last"]
    validate(matched, validator, "match")
    undo = matched.url("undo", answered.action_id)
    pages = [matched.url("review"), matched.url("task", answered.task_id)]
    assert [page for page in pages if undo in matched.steward.get(page).text] == []
    assert "validator has answered task" in text(matched.steward.post(undo, follow=True))
    assert Label.objects.count() == 1


def test_the_second_steward_sees_nothing_of_the_first(matched):
    matched.configure(double_percent=100)
    question = matched.ask()
    task = question["task"]
    matched.steward.post(matched.url("comment", task.pk), {"text": "surely twins"})
    matched.answer(question, "match")
    assert matched.ask()["task"] != task
    assert matched.ask(matched.teammate)["task"] == task
    for address in (matched.url("review"), matched.url("task", task.pk), matched.url("log"), matched.url("tasks")):
        page = text(matched.teammate.get(address))
        assert not any(told in page for told in ("surely twins", "answered Same", "steward: Same")), address
    assert not Label.objects.exists()


def test_two_stewards_who_agree_need_no_validator(matched):
    matched.configure(double_percent=100)
    for client in (matched.steward, matched.teammate):
        matched.decide("3", "4", "match", client)
    assert "3+4" in matched.groups()
    assert matched.campaign.decisions.count() == 1


@pytest.mark.services
def test_a_disagreement_goes_to_a_validator_and_shows_on_the_dashboard(matched, validator):
    matched.configure(double_percent=100)
    for pair, second in ((("3", "4"), "match"), (("5", "6"), "distinct")):
        matched.decide(*pair, "match")
        matched.decide(*pair, second, matched.teammate)
    assert "The stewards disagree" in text(validator.get(matched.url("validation")))
    validate(matched, validator, "distinct")
    assert matched.groups() == ["1+2", "3+4"]
    assert "steward 2 2 0 0 50% of 2 0% of 1 teammate 2 2 0 0 50% of 2 100% of 1" in text(
        validator.get(matched.url("dashboard"))
    )


@pytest.mark.services
def test_about_the_chosen_share_of_pairs_goes_to_two_stewards(scene):
    lines = [
        f"{n}{side},Firm {n},{n} Long Road,Town {n},{phone}\n"
        for n in range(40)
        for side, phone in (("a", ""), ("b", "0113 496 0120"))
    ]
    scene.matched("id,name,street,city,phone\n" + "".join(lines))
    scene.configure(double_percent=25)
    while question := scene.ask():
        scene.answer(question, "match")
    assert scene.campaign.tasks.count() == 40
    assert 8 <= scene.campaign.tasks.filter(state="new").count() <= 12


def test_coming_round_after_reading_the_first_answer_still_takes_a_validator(matched):
    matched.configure(double_percent=100)
    matched.decide("3", "4", "match")
    matched.decide("3", "4", "distinct", matched.teammate)
    matched.undo(matched.teammate)
    matched.decide("3", "4", "match", matched.teammate)
    assert (matched.question("3", "4")["task"].state, matched.groups()) == ("to_validate", ["1+2"])


def test_a_label_given_meanwhile_settles_a_task_that_waits_for_validation(matched, validator):
    matched.configure(needs_validation=True)
    matched.decide("3", "4", "match")
    question = matched.question("3", "4")
    matched.label([("3", "4", "distinct")])
    assert "owner has already answered" in text(matched.answer(question, "match", validator, route="validate"))
    work()
    assert matched.question("3", "4")["task"].outcome == "settled"
    matched.undo_last(matched.owner)
    assert (matched.question("3", "4")["task"].state, Label.objects.count()) == ("reopened", 0)
