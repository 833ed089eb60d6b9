from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core.management import call_command
from django.db.models import F
from django.test import Client

from stewardship.accounts.models import User
from tests.stewardship.scene import text

OFFICE, HOME = "192.0.2.1", "192.0.2.2"
SIGNED_IN, ASKED_AGAIN, LOCKED = 302, 200, 429


@pytest.fixture(autouse=True)
def people(db):
    for name in ("ada", "ben"):
        User.objects.create_user(name, password="right")


def attempt(name="ada", password="right", address=OFFICE):
    sent = {"username": name, "password": password, "next": "/?q=Norcross"}
    return Client().post("/sign-in/?next=/%3Fq%3DNorcross", sent, REMOTE_ADDR=address)


def guess(times, name="ada"):
    return [attempt(name, "hunter2").status_code for _ in range(times)]


def wait(minutes):
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))


@pytest.mark.services
@pytest.mark.parametrize("name", ["ada", "nobody"])
def test_the_fifth_wrong_password_locks_a_name_whether_it_exists_or_not(name):
    assert guess(5, name) == [ASKED_AGAIN] * 4 + [LOCKED]
    response = attempt(name)
    assert response.status_code == LOCKED
    assert "cannot sign in from here for up to 15 minutes" in text(response)


def test_a_lock_keeps_out_neither_colleagues_nor_the_same_person_elsewhere():
    guess(5)
    assert attempt("ben").status_code == attempt(address=HOME).status_code == SIGNED_IN
    assert attempt().status_code == LOCKED


def test_a_lock_ends_after_15_minutes_however_often_it_is_tried():
    guess(5)
    wait(14)
    assert guess(1) == [LOCKED]
    wait(2)
    assert attempt().status_code == SIGNED_IN


def test_signing_in_forgives_earlier_slips():
    guess(4)
    attempt()
    assert guess(4) == [ASKED_AGAIN] * 4


def test_the_manuals_command_unlocks_a_name():
    guess(5)
    call_command("axes_reset_username", "ada")
    assert attempt().status_code == SIGNED_IN


def test_a_failure_keeps_its_address_but_no_password_or_search(caplog):
    guess(1)
    kept = f"{caplog.text} {list(AccessAttempt.objects.values())}"
    assert OFFICE in caplog.text
    assert "hunter2" not in kept and "Norcross" not in kept
