from tests.stewardship.review.taught import start, teach
from tests.stewardship.scene import text, work

OFFER = "Next, answer twenty questions"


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

    learned.owner.post(learned.url("adopt-teaching"))
    work()
    now, page = learned.ids(), text(learned.owner.get(learned.url("run", 2)))
    parts = {new: {before[key] for key in now if now[key] == new} for new in now.values()}
    joined = [len(olds) for olds in parts.values() if len(olds) > 1]
    assert "What 20 answers changed since run 1" in page and OFFER not in page
    assert f"{sum(joined)} entities were joined into {len(joined)}" in page
    assert f"There are {len(parts)}, where there were {len(set(before.values()))}" in page
    assert f"from {waiting}." in page


def test_a_refit_leaves_a_begun_batch_of_five_its_turn(learned):
    start(learned)
    batch = learned.campaign.tasks.filter(queue="teaching").order_by("-rank")[:5]
    batch = [(task.left.key, task.right.key) for task in batch]
    assert teach(learned, 5) == batch


def test_a_round_of_unsure_answers_starts_no_run_and_another_can_follow(learned):
    start(learned)
    while question := learned.ask(learned.owner, "teaching"):
        learned.answer(question, "unsure", learned.owner)
    work()
    page = polled(learned, learned.owner)
    assert "nothing new to learn from" in text(page) and "data-send" not in page.text
    learned.owner.post(learned.url("start-teaching"), {"more": ""})
    assert "Question 1 of 20" in text(learned.owner.get(learned.url("teaching")))
