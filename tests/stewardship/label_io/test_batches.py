"""Many labels are written in short transactions, and are all or nothing to everyone who reads or answers meanwhile."""

from contextlib import contextmanager
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import connection
from django.utils import timezone

from stewardship.audit.models import Entry
from stewardship.campaigns.access import access_to
from stewardship.jobs.models import Step
from stewardship.labels import batches
from stewardship.labels.models import Batch, Decision, Label
from stewardship.review.answers import undo
from stewardship.storage import rows
from stewardship.tasks import sweep
from tests.stewardship.api.caller import Caller, pair
from tests.stewardship.label_io.test_imports import HEADER, labels
from tests.stewardship.quality.audited import check, confirm, take
from tests.stewardship.scene import text, work
from tests.stewardship.transactions import written_rows

pytestmark = pytest.mark.services

FILE = HEADER + "3,4,yes\n5,6,yes\n4,7,yes\n1,5,no\n"
IMPORTED = {("3", "4"): "match", ("5", "6"): "match", ("4", "7"): "match", ("1", "5"): "distinct"}
ONE_CHANGE = 10
"""A size of batch that holds one."""


class Killed(SystemExit):
    pass


@contextmanager
def after_transaction(number, happening):
    """Batches are written a change at a time, and something happens after so many of those transactions."""
    original, count = batches.short_transaction, iter(range(1, 1000))

    @contextmanager
    def interrupted(guard):
        with original(guard):
            yield
        if next(count) == number:
            happening()

    with (
        written_rows(batch=ONE_CHANGE),
        patch.object(batches, "short_transaction", interrupted),
        patch.object(rows, "short_transaction", interrupted),
    ):
        yield
    assert next(count) > number


@contextmanager
def killed_after(number):
    """As with kill -9, no statement of the writer's reaches the database afterwards."""

    def dead(*_):
        raise Killed

    def kill():
        connection.execute_wrappers.append(dead)
        raise Killed

    with after_transaction(number, kill):
        with pytest.raises(Killed):
            yield
        connection.execute_wrappers.remove(dead)
        connection.needs_rollback = False


def time_passes():
    long_ago = timezone.now() - timedelta(hours=1)
    Step.objects.update(seen_at=long_ago)
    Batch.objects.exclude(leased_until=None).update(leased_until=long_ago)
    sweep()
    work()


def seen(scene):
    """All that people and programs can read of the labels."""
    api = Caller(scene.owner.user, scene.campaign)
    log = scene.owner.get(scene.url("log"), {"event": "decision"}).context["lines"]
    imports = scene.owner.get(scene.url("exchange")).context["imports"]
    return {
        "export": scene.export("labels"),
        "labels": api.get("labels")["items"],
        "decisions": api.get("decisions")["items"],
        "log": [line.entry.pk for line in log],
        "imports": [(one.pk, hasattr(one, "undone_by")) for one, _ in imports],
    }


def assert_nothing_is_left_over():
    assert Label.stored.count() == Label.objects.filter(batch=None).count()
    assert Decision.stored.count() == Decision.objects.count() == Entry.objects.filter(event="decision").count()


def undo_import(scene):
    undo(scene.campaign.actions.filter(kind="import").latest("pk"), access_to(scene.campaign.pk, scene.owner.user))


def test_no_transaction_grows_with_the_labels(scene):
    def largest(count):
        pairs = [(f"{count}-{at}", f"{count}-{at}b") for at in range(count)]
        scene.load("id,name\n" + "".join(f"{key},Firm {key}\n" for keys in pairs for key in keys), f"of {count}")
        page = check(scene, HEADER + "".join(f"{a},{b},yes\n" for a, b in pairs))
        with written_rows(batch=2 * ONE_CHANGE) as transactions:
            confirm(scene, page)
            assert len(labels(scene)) == count
            undo_import(scene)
        assert not labels(scene)
        return transactions.largest.rows

    assert largest(20) == largest(50) <= 20


def test_a_programs_labels_and_their_undo_are_written_in_batches_too(matched):
    api = Caller(matched.steward.user, matched.campaign)
    pairs = [pair(str(a), str(b), verdict="distinct") for a in range(1, 8) for b in range(a + 1, 8)]
    with written_rows(batch=ONE_CHANGE) as transactions, patch("tests.stewardship.api.caller.work"):
        action = api.post("decisions", 201, pairs=pairs)["action"]
        assert len(labels(matched)) == 21
        api.post(f"actions/{action}/undo", 204)
        api.post("decisions", 409, pairs=[pair(*keys, verdict="match") for keys in ("12", "23")] + pairs[1:2])
    assert transactions.largest.rows <= ONE_CHANGE
    assert not labels(matched)
    assert_nothing_is_left_over()


@pytest.mark.parametrize("transactions", [2, 4, 5])
def test_an_import_whose_worker_is_killed_is_all_or_nothing_and_is_then_done_once(matched, transactions):
    """After the fourth all is written but not in effect, and the fifth tidies up."""
    matched.decide("5", "6", "distinct")
    before, page = seen(matched), check(matched, FILE, replace="on")
    with killed_after(transactions):
        confirm(matched, page)
    meanwhile = seen(matched)
    time_passes()
    assert meanwhile == (before if transactions <= 4 else seen(matched))
    assert labels(matched) == IMPORTED
    assert matched.groups() == ["1+2", "3+4+7", "5+6"]
    assert matched.campaign.decisions.count() == 5
    assert_nothing_is_left_over()


def test_an_undo_whose_process_is_killed_undoes_nothing_and_can_be_asked_for_again(matched):
    matched.decide("5", "6", "distinct")
    take(matched, FILE, replace="on")
    before = seen(matched)
    with killed_after(3):
        undo_import(matched)
    assert seen(matched) == before
    time_passes()
    assert seen(matched) == before
    undo_import(matched)
    undo_import(matched)
    assert labels(matched) == {("5", "6"): "distinct"}
    assert_nothing_is_left_over()


def test_cancelling_half_way_leaves_nothing(matched):
    page = check(matched, FILE)
    with after_transaction(2, lambda: matched.owner.post(matched.url("discard-import", page.context["upload"].pk))):
        assert confirm(matched, page).status_code == 404
    assert not labels(matched)
    assert_nothing_is_left_over()


@pytest.mark.parametrize("transactions", [1, 4])
def test_answers_given_meanwhile_hold_at_once_and_a_cursor_misses_nothing(matched, transactions):
    api, read = Caller(matched.owner.user, matched.campaign), []

    def follow():
        read.extend(one["id"] for one in api.get("decisions", after=max(read, default=0))["items"])

    def answer():
        matched.answer(matched.question("5", "6"), "match")
        matched.label([("2", "7", "distinct")])
        work()
        follow()
        assert labels(matched) == {("5", "6"): "match", ("2", "7"): "distinct"}
        assert api.get("")["unapplied_decisions"] == 2

    page = check(matched, FILE)
    with after_transaction(transactions, answer):
        assert "Imported 3 labels." in text(confirm(matched, page))
    follow()
    assert len(read) == 5
    assert labels(matched) == IMPORTED | {("2", "7"): "distinct"}
    assert matched.campaign.labels.get(left__key="5").decision.steward == "steward"
    assert matched.groups() == ["1+2", "3+4+7", "5+6"]
    assert_nothing_is_left_over()


@pytest.mark.parametrize("keys", [("3", "4"), ("3", "7")], ids=["directly", "through another record"])
def test_an_answer_that_contradicts_the_import_meanwhile_wins(matched, keys):
    page = check(matched, FILE)
    with after_transaction(3, lambda: matched.label([(*keys, "distinct")])):
        page = confirm(matched, page)
    assert "Nothing was imported" in text(page)
    assert page.context["report"].left_out == 1
    assert labels(matched) == {keys: "distinct"}
    assert_nothing_is_left_over()


def test_a_label_that_is_corrected_during_the_undo_stays(matched):
    take(matched, FILE)
    action = matched.campaign.actions.get()
    with after_transaction(2, lambda: matched.label([("3", "4", "distinct"), ("1", "5", "unsure")])):
        undo(action, access_to(matched.campaign.pk, matched.owner.user))
    assert labels(matched) == {("3", "4"): "distinct", ("1", "5"): "unsure"}
    assert_nothing_is_left_over()


def test_an_answer_that_is_undone_during_the_undo_does_not_come_back(matched):
    matched.decide("5", "6", "distinct")
    answer = matched.campaign.actions.get()
    take(matched, FILE, replace="on")
    with after_transaction(4, lambda: matched.steward.post(matched.url("undo", answer.pk))):
        undo_import(matched)
    assert not labels(matched)


def test_an_undo_that_an_answer_has_made_impossible_meanwhile_is_refused(matched):
    matched.label([("5", "6", "match")])
    take(matched, HEADER + "5,6,no\n3,4,yes", replace="on")
    action, answers = matched.campaign.actions.latest("pk"), [("5", "7", "match"), ("6", "7", "distinct")]
    with after_transaction(1, lambda: matched.label(answers)):
        Caller(matched.owner.user, matched.campaign).post(f"actions/{action.pk}/undo", 409)
    assert labels(matched) == {("5", "6"): "distinct", ("3", "4"): "match", ("5", "7"): "match", ("6", "7"): "distinct"}
    assert_nothing_is_left_over()
