"""What an answer and a lease ask of the database. Each statement is a round trip, and the lock makes others wait."""

from contextlib import contextmanager

import pytest
from django.db import connection

from stewardship.campaigns.models import Campaign
from stewardship.labels.models import Label
from stewardship.review.leases import take_next
from stewardship.runs.models import Publication
from tests.stewardship.patterns.two_patterns import SUPPLIERS
from tests.stewardship.review.test_leases import RECORDS
from tests.stewardship.review.test_queue import RULES
from tests.stewardship.scene import work

pytestmark = pytest.mark.services
TO_KNOW_THE_REQUEST = 4
"""The session, the user, the campaign with their role, and the task."""


@pytest.fixture
def locks(monkeypatch):
    """An entry for each time that a campaign is locked."""
    taken, lock = [], Campaign.lock
    monkeypatch.setattr(Campaign, "lock", lambda campaign: taken.append(campaign.pk) or lock(campaign))
    return taken


@contextmanager
def statements():
    found = []

    def note(execute, sql, *rest):
        # They stand for BEGIN and COMMIT inside a test's transaction.
        if "SAVEPOINT" not in sql:
            found.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        yield found


@pytest.mark.parametrize(("answer", "pair", "budget"), [("match", "x y", 11), ("distinct", "a hub", 12)])
def test_an_answer_keeps_to_its_budget_and_locks_the_campaign_once(scene, locks, answer, pair, budget):
    """The second pair is in a group, which may have to be closed."""
    question = scene.matched_copy(RECORDS, RULES).question(*pair.split())
    scene.campaign.tasks.exclude(pk=question["task"].pk).update(priority=-1)
    assert scene.ask()["task"] == question["task"]
    locks.clear()
    address, headers = scene.url("answer", question["task"].pk), {"HX-Request": "true", "Prefer": "return=minimal"}
    with statements() as sent:
        response = scene.steward.post(address, {"seen": question["seen"], "answer": answer}, headers=headers)
    assert (response.status_code, Label.objects.get().verdict, len(locks)) == (204, answer, 1)
    assert len(sent) <= TO_KNOW_THE_REQUEST + budget, "\n".join(sent)
    assert not [sql for sql in sent if "COUNT(" in sql]


def test_leasing_keeps_to_its_budget_and_does_not_lock_the_campaign(matched, locks):
    publication = Publication.of(matched.campaign)
    with statements() as sent:
        assert take_next(publication, matched.steward.user)
    assert len(sent) <= 7, "\n".join(sent)
    assert matched.ask(matched.teammate)
    assert locks == []


def test_fetching_the_pair_after_next_keeps_to_its_budget(scene, locks):
    def fetch(held, **headers):
        headers |= {"HX-Request": "true", "Screen-Holds": str(held.pk)}
        return scene.steward.get(scene.url("review"), headers=headers).context

    first = scene.matched_copy(SUPPLIERS).ask()
    second = fetch(first["task"])["task"]
    scene.answer(first, "match")
    locks.clear()
    with statements() as sent:
        third = fetch(second, **{"Screen-Has-Undo": "true"})
    assert (third["left"], third["done_today"], third["task"] != second, locks) == (131, 1, True, [])
    assert len(sent) <= 19, "\n".join(sent)


def test_the_first_task_is_read_from_the_queues_index_and_not_by_sorting_the_queue(matched):
    sent = []
    with connection.execute_wrapper(lambda execute, *query: sent.append(query[:2]) or execute(*query)):
        take_next(Publication.of(matched.campaign), matched.steward.user)
    ((sql, parameters),) = (query for query in sent if '"rank" DESC' in query[0])
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # For so few rows any plan will do. This leaves a sort only where no index can spare it.
            cursor.execute("SET LOCAL enable_sort = off")
        cursor.execute(f"{connection.ops.explain_query_prefix()} {sql}", parameters)
        plan = "\n".join(row[-1] for row in cursor.fetchall())
    assert ("task_queue" in plan, "Sort" in plan or "TEMP B-TREE" in plan) == (True, False), plan


def test_a_worker_does_not_lock_the_campaign_for_answers_that_change_no_other_task(matched, locks):
    for answer in ("match", "distinct"):
        matched.answer(matched.ask(), answer)
    locks.clear()
    work()
    assert (matched.groups(), locks) == (["1+2", "3+4"], [])
