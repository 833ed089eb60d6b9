import re

import pytest

from stewardship.patterns.models import Lot, Ticket
from stewardship.runs.models import Pair
from tests.stewardship.patterns.two_patterns import SUPPLIERS, answer, different, drawn, same, twice
from tests.stewardship.scene import text, work


@pytest.mark.services
def test_the_queue_is_listed_by_pattern_and_filtered_by_one(queued, owner):
    listed = owner.get("patterns")["items"]
    assert [(one["name"], one["waiting"]) for one in listed] == [
        ("Same name, address and city, missing phone", 70),
        ("Same address, city and phone, another name", 62),
    ]
    page = text(queued.member("viewer").get(queued.url("patterns")))
    assert "70 pairs Same name, address and city, missing phone" in page
    assert re.search(r"Oakes \d+ Timber · \d+ Dock Road", page)
    assert "Answer drawn pairs" not in page
    tasks = owner.get("tasks", pattern=listed[1]["id"], limit=100)["items"]
    assert len(tasks) == 62
    assert set(
        queued.campaign.tasks.filter(pk__in=[one["id"] for one in tasks]).values_list("left__key", flat=True)
    ) == {f"c{number}" for number in range(1, 63)}


def test_drawn_pairs_are_answered_on_the_review_screen_and_become_labels(queued):
    pattern = same(queued).pattern.pk
    address = queued.steward.post(queued.url("draw-pattern", pattern))["Location"]
    queued.steward.post(queued.url("draw-pattern", pattern))
    assert Lot.objects.get().drawn == 10
    while "No drawn pair is left" not in text(page := queued.steward.get(address)):
        task, seen = re.search(r'data-task="(\d+)".*?name="seen" value="([\d ]+)"', page.text, re.DOTALL).groups()
        queued.steward.post(queued.url("answer", task), {"seen": seen, "answer": "match"})
    labelled = set(queued.campaign.labels.values_list("left", "right"))
    assert labelled == set(Ticket.objects.filter(place__lt=10).values_list("left", "right"))
    assert len(labelled) == 10
    assert "10 of 10 the same: with 95% confidence" in text(queued.steward.get(queued.url("pattern", pattern)))


def test_draws_are_in_no_order_of_the_queue_and_differ_from_sample_to_sample(queued, owner):
    first = drawn(owner, same(queued), 20)
    owner.post("patterns/regroup")
    assert not Ticket.objects.exists()
    assert len({*first, *drawn(owner, same(queued), 20)}) > 20


def test_answers_that_were_not_drawn_prove_nothing(queued, owner):
    queued.label([(f"a{number}", f"b{number}", "match") for number in range(1, 41)], origin="review")
    work()
    assert same(queued).standing.evidence.counted == 0
    owner.post(f"patterns/{same(queued).pattern.pk}/settle", 409, verdict="match", most_mistakes=30)


def test_a_passed_over_draw_and_an_unsure_answer_count_as_mistakes(queued, owner):
    drawn(owner, same(queued), 30)
    ends = list(Ticket.objects.filter(place__lt=30).order_by("place").values_list("left__key", "right__key"))
    queued.label([(*ends[1], "unsure"), *((*pair, "match") for pair in ends[2:])], origin="review")
    evidence = same(queued).standing.evidence
    assert (evidence.counted, evidence.agreeing, evidence.exceptions, evidence.gaps) == (30, 28, 1, 1)
    assert not same(queued).standing.is_ready


def test_pairs_that_arrive_after_the_first_draw_are_not_among_the_rest(queued, owner):
    answer(queued, drawn(owner, same(queued), 35), "match")
    queued.load(SUPPLIERS + twice(71) + twice(72))
    queued.run()
    after = same(queued)
    assert (after.standing.waiting, after.standing.evidence.rest, after.standing.evidence.counted) == (37, 35, 35)


def test_a_mixed_pattern_is_split_by_what_separates_its_answers_and_starts_afresh(queued, owner):
    queued.campaign.patterns.all().delete()
    everything = [{"letters": [], "scores": [0, 10_000]}]
    pattern = queued.campaign.patterns.create(conditions=everything, described=everything, grouped_with=0)
    owner.post(f"patterns/{pattern.pk}/split", 409)
    tasks = queued.campaign.tasks.filter(pk__in=owner.post(f"patterns/{pattern.pk}/draw", count=40)["task_ids"])
    answer(queued, tasks.filter(left__key__startswith="a"), "match")
    answer(queued, tasks.filter(left__key__startswith="c"), "distinct")
    assert owner.get("patterns")["items"][0]["is_mixed"]
    assert "What best separates its answers" in text(queued.steward.get(queued.url("pattern", pattern.pk)))
    halves = owner.post(f"patterns/{pattern.pk}/split")["items"]
    assert [one["counted"] for one in halves] == [0, 0]
    assert same(queued).standing.waiting == 70 - tasks.filter(left__key__startswith="a").count()
    assert different(queued).standing.waiting == 62 - tasks.filter(left__key__startswith="c").count()


def test_a_run_from_before_there_were_patterns_says_how_to_get_them(queued):
    queued.campaign.patterns.all().delete()
    Pair.objects.update(signature="")
    assert "The published run has no patterns" in text(queued.owner.get(queued.url("patterns")))
    queued.posted(queued.owner, queued.url("start-run"), {"full": ""})
    assert same(queued).standing.waiting == 70
