from datetime import timedelta

import pytest
from django.apps import apps
from django.db.models import F

from stewardship.accounts.models import User
from stewardship.sign_in.models import Guess
from tests.stewardship.scene import text
from tests.stewardship.sign_in.people import PASSWORD, account, logged, who, with_password

pytestmark = pytest.mark.django_db
COMMON = "Winter2026!"


def spray(names):
    return [with_password(f"name{at}", COMMON, REMOTE_ADDR=f"192.0.2.{at}").page.status_code for at in range(names)]


@pytest.mark.services
def test_a_password_that_was_wrong_for_ten_names_opens_no_account_for_an_hour():
    User.objects.create_user("careless", password=COMMON)
    assert spray(12) == [200] * 10 + [429] * 2
    refused = with_password("careless", COMMON)
    assert (who(refused), "tried on many names" in text(refused.page)) == (None, True)
    Guess.objects.update(at=F("at") - timedelta(minutes=61))
    assert who(with_password("careless", COMMON)) == "careless"


def test_spraying_shuts_out_nobody_at_the_same_address():
    names = [account(f"name{at}").username for at in range(12)]
    for name in names:
        with_password(name, COMMON)
    assert [who(with_password(name)) for name in names] == names


def test_one_persons_slips_and_many_peoples_right_password_are_no_spraying():
    for at in range(11):
        with_password("name0", PASSWORD, REMOTE_ADDR=f"192.0.2.{at}")
    names = [account(f"colleague{at}").username for at in range(12)]
    assert [who(with_password(name)) for name in names] == names


def test_a_colleagues_guesses_do_not_lock_the_browser_that_someone_always_uses():
    account(), account("ben")
    own, colleagues = with_password(), with_password("ben")
    for browser in (own, colleagues):
        browser.post("/sign-out/")
    for guess in "abcde":
        with_password("ada", guess, colleagues)
    assert with_password(browser=colleagues).page.status_code == 429
    assert who(with_password(browser=own)) == "ada"


def test_a_known_browser_has_only_five_guesses_too():
    account()
    own = with_password()
    own.post("/sign-out/")
    assert [with_password("ada", guess, own).page.status_code for guess in [*"abcde", PASSWORD]][-3:] == [200, 429, 429]


def test_failures_are_logged_but_a_flood_of_refusals_only_once():
    account(), account("gone", is_active=False)
    with_password("gone")
    for guess in "abcdefgh":
        with_password("ada", guess)
    assert logged("sign_in_failure") == [
        "Refused gone: the account is deactivated",
        *["Refused ada: wrong password"] * 4,
        "Refused ada: wrong password, and the name is now locked at this address",
        "Refused ada: the name is locked at this address",
    ]


def test_a_password_typed_as_a_name_is_kept_nowhere(admin, caplog):
    for _ in range(6):
        with_password("hunter2hunter2", COMMON, REMOTE_ADDR="192.0.2.7")
    kept = caplog.text + str([list(model._base_manager.values()) for model in apps.get_models()])
    assert "hunter2" not in kept and COMMON not in kept
    assert "Refused someone: no such name from 192.0.2.7" in text(admin.get("/log/?event=sign_in_failure"))
