from dataclasses import replace

import pytest

from matching import learning
from stewardship.campaigns.changes import add_version
from stewardship.review import teaching
from tests.stewardship.review.taught import start, teach
from tests.stewardship.scene import text, work

OFFER = "Next, answer twenty questions"


@pytest.fixture(autouse=True)
def opinion(monkeypatch):
    """Lets a test say whether the refitted model is settled, and how many of the labels it doubts."""
    said = {"is_settled": False, "doubts": 0}

    def refitted(matrix, rules, labels, questions):
        taught = learning.teach(matrix, rules, labels, questions)
        return replace(taught, is_settled=said["is_settled"], doubted=labels.sort("left").head(said["doubts"]))

    monkeypatch.setattr(teaching, "teach", refitted)
    return said


def offered(scene, client):
    return [OFFER in text(client.get(address)) for address in (scene.url("campaign"), scene.url("run", 1))]


def polled(scene, client, query="?finishing"):
    return client.get(scene.url("teaching") + query, headers={"HX-Request": "true"})


def test_questions_are_the_next_step_until_someone_reviews_instead(learned):
    assert offered(learned, learned.steward) == [True, True]
    assert offered(learned, learned.member("viewer")) == [False, False]
    learned.answer(learned.ask(), "unsure")
    assert offered(learned, learned.owner) == [False, False]


def test_written_rules_ask_no_questions(matched):
    assert offered(matched, matched.owner) == [False, False]


def test_twenty_answers_need_no_refit_between_and_lead_an_owner_to_a_run_that_says_what_changed(learned):
    before, waiting = learned.ids(), learned.campaign.runs.get().summary["unanswered_pairs"]
    start(learned)
    teach(learned, 19, refit_every=99, client=learned.owner)
    assert "Question 20 of 20" in text(learned.owner.get(learned.url("teaching")))
    teach(learned, 1, refit_every=99, client=learned.owner)
    learning = polled(learned, learned.owner)
    assert "Learning from your answers" in text(learning) and "?finishing" in learning.text
    work()
    assert "data-send" in polled(learned, learned.owner).text
    assert "data-send" not in learned.owner.get(learned.url("teaching") + "?finishing").text
    assert "An owner can now match" in text(polled(learned, learned.steward))
    assert (offered(learned, learned.owner), offered(learned, learned.steward)) == ([True] * 2, [False] * 2)

    # An audit label teaches nothing, and makes sure that some entities join.
    alone = [key for key in before if not learned.campaign.tasks.filter(left__key=key).exists()]
    learned.label([(alone[0], next(key for key in alone if before[key] != before[alone[0]]), "match")], "audit")
    learned.owner.post(learned.url("adopt-teaching"))
    work()
    now, page = learned.ids(), text(learned.owner.get(learned.url("run", 2)))
    parts = {new: {before[key] for key in now if now[key] == new} for new in now.values()}
    joined = [len(olds) for olds in parts.values() if len(olds) > 1]
    assert "What 20 answers changed since run 1" in page and OFFER not in page
    assert f"{sum(joined)} entities were joined into {len(joined)}" in page
    assert f"There are {len(parts)}, where there were {len(set(before.values()))}" in page
    assert learned.campaign.runs.get(number=2).summary["before_learning"]["unanswered_pairs"] == waiting


def test_a_refit_leaves_a_begun_batch_of_five_its_turn(learned):
    start(learned)
    batch = learned.campaign.tasks.filter(queue="teaching").order_by("-rank")[:5]
    batch = [(task.left.key, task.right.key) for task in batch]
    assert teach(learned, 5) == batch


def test_a_settled_model_gets_one_batch_and_no_more(learned, opinion):
    opinion["is_settled"] = True
    start(learned)
    teach(learned, 5, refit_every=5)
    assert "more answers would gain little" in text(learned.steward.get(learned.url("teaching")))
    assert not learned.campaign.tasks.exclude(holder=None).exists()


def test_a_doubted_answer_holds_the_next_run_back_and_can_be_changed(learned, opinion):
    opinion.update(is_settled=True, doubts=1)
    start(learned)
    teach(learned, 5, refit_every=5, client=learned.owner)
    page = polled(learned, learned.owner)
    assert "Look again" in text(page) and "data-send" not in page.text
    progress = learned.owner.get(learned.url("teaching-progress"))
    (label,) = progress.context["round"].doubted
    assert learned.url("label", *label.ends) in progress.text
    seen = " ".join(map(str, learned.owner.get(learned.url("label", *label.ends)).context["question"].seen))
    opinion["doubts"] = 0
    sent = {"answer": "unsure", "held": label.decision_id, "seen": seen}
    learned.posted(learned.owner, learned.url("correct-label", *label.ends), sent)
    shown = text(learned.owner.get(learned.url("teaching-progress")))
    assert "Learned from 4 answers" in shown and "Look again" not in shown


@pytest.mark.parametrize("doubt", [0, 1])
def test_a_run_that_could_not_tell_says_so_and_never_that_there_are_no_duplicates(scene, doubt):
    scene.load("id,name,city\n1,Norcross Ltd,Leeds\n2,Tilney Foods,York\n3,Vance Medical,Bath\n")
    rules = scene.campaign.latest_rule_set().rules
    add_version(scene.campaign, rules.with_model(rules.learned_rule.model.model_copy(update={"doubt": doubt})), None)
    scene.run()
    overview, run = (text(scene.owner.get(address)) for address in (scene.url("campaign"), scene.url("run", 1)))
    assert ["could not tell" in overview, "could not tell" in run, "No duplicates" not in run] == [bool(doubt)] * 3


def test_a_round_of_unsure_answers_starts_no_run_and_another_can_follow(learned):
    start(learned)
    while question := learned.ask(learned.owner, "teaching"):
        learned.answer(question, "unsure", learned.owner)
    work()
    page = polled(learned, learned.owner)
    assert "nothing new to learn from" in text(page) and "data-send" not in page.text
    learned.owner.post(learned.url("start-teaching"), {"more": ""})
    assert "Question 1 of 20" in text(learned.owner.get(learned.url("teaching")))
