import pytest

from stewardship.review.teaching import campaigns_behind
from tests.stewardship.review.taught import start, teach
from tests.stewardship.scene import text, work


def says(scene, client, page="teaching"):
    return text(client.get(scene.url(page)))


@pytest.mark.services
def test_a_round_says_that_it_waits_for_a_validator_and_goes_on_when_asked(learned):
    learned.configure(needs_validation="on")
    assert "Once a validator has confirmed" in says(learned, learned.owner, "campaign")
    start(learned)
    asked = set()
    while learned.ask(page="teaching"):
        asked |= set(teach(learned, 1))
    page, progress = says(learned, learned.steward), says(learned, learned.steward, "teaching-progress")
    assert f"{len(asked)} answers wait for a validator" in page and "nothing more to ask" not in page
    assert "only once a validator has confirmed it" in progress and "at once" not in progress
    assert ["Validate the answers" in says(learned, one) for one in (learned.steward, learned.owner)] == [False, True]

    learned.posted(None, learned.url("start-teaching"), {"more": ""})
    more = set(teach(learned, 3))
    assert len(more - asked) == 3 and not list(campaigns_behind())

    for _ in range(2):
        learned.answer(learned.ask(learned.owner, "validation"), "distinct", learned.owner, "validate")
    work()
    assert "Learned from 2 answers" in says(learned, learned.steward, "teaching-progress")
    learned.posted(learned.owner, learned.url("adopt-teaching"), {})
    left = learned.campaign.tasks.filter(queue="teaching").exclude(state="resolved")
    assert list(left.values_list("state", flat=True)) == ["to_validate"] * (len(asked) + 1)
