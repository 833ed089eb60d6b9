"""The headline figures come from a random sample, or are not given."""

import re

from tests.stewardship.api.caller import Caller
from tests.stewardship.quality import audited
from tests.stewardship.scene import text, work


def test_answers_in_review_give_no_headline_and_a_sample_does(scene):
    scene.matched_copy(audited.SUPPLIERS, audited.RULES)
    while question := scene.ask():
        scene.answer(question, audited.verdict(question["task"].left.key, question["task"].right.key))
    work()
    api = Caller(scene.owner.user, scene.campaign)
    above, below = text(audited.page(scene)).split("Plain counts over the labelled pairs only")
    assert "matches that merge not measured yet" in above and not re.search(r"\d%", above)
    assert "90% in use 0 0" in below
    found = api.get("quality")
    assert (found["precision"], found["recall"], found["current"]["recall"]) == (None, None, 0)

    audited.draw(scene, 10_000)
    assert (api.get("quality")["precision"], api.get("quality")["recall"]) == (None, None)
    audited.answer_sample(scene)
    found, (precision, _) = api.get("quality"), audited.true_rates(scene)
    assert found["precision"]["value"] == round(precision, 6)
    assert found["recall"] == found["current"]["estimated_recall"] and found["recall"]["value"] > 0
