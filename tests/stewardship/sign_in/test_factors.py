"""Authenticator apps and recovery codes. Passkeys need a browser: see tests/processes/test_signing_in.py."""

import pytest
from allauth.mfa.models import Authenticator
from django.urls import reverse

from stewardship.accounts.models import User
from stewardship.sign_in.models import CacheEntry
from tests.authenticator_app import code_of
from tests.stewardship.scene import text
from tests.stewardship.sign_in.people import PASSWORD, account, add_app, logged, who, with_code, with_password

# allauth tells of a new factor when its transaction is committed.
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def ada(transactional_db, wait):
    account()
    return with_password()


def require(admin, wanted="required"):
    admin.post(reverse("sign-in-rules"), {"second_factor": wanted})


@pytest.mark.services
def test_with_an_app_a_password_is_not_enough_and_each_code_works_once(ada):
    elsewhere = with_password()
    key, codes = add_app(ada)
    assert (who(ada), who(elsewhere), who(with_password()), len(codes)) == ("ada", None, None, 10)
    assert who(with_code(code_of(key, seconds_ahead=300))) is None
    for code in (code_of(key), codes[0]):
        assert [who(with_code(code)) for _ in range(2)] == ["ada", None]
    assert CacheEntry.objects.filter(cache_key__contains="totp.used").exists(), "other processes must know of it"
    assert logged("sign_in")[-2:] == [
        "Signed in with a password and an authenticator app",
        "Signed in with a password and a recovery code",
    ]
    assert logged("sign_in_failure") == ["Refused ada: the password was right, and the second factor wrong"] * 3
    assert key not in str(list(Authenticator.objects.values()))
    assert codes[1] not in text(ada.get(reverse("mfa_view_recovery_codes")))


def test_five_wrong_codes_stop_that_account_and_no_colleague(ada):
    account("ben")
    (key, _), (bens, _) = add_app(ada), add_app(with_password("ben"))
    for _ in range(5):
        with_code("0")
    refused = with_code(code_of(key))
    assert (who(refused), "too many wrong tries" in text(refused.page)) == (None, True)
    assert who(with_code(code_of(bens), "ben")) == "ben"


def test_changing_a_factor_takes_the_password_again_and_new_codes_replace_the_old(ada, wait):
    _, old = add_app(ada)
    wait(6)
    asked = ada.post(reverse("mfa_deactivate_totp"))
    assert asked.url.startswith(reverse("account_reauthenticate"))
    assert "not your password" in text(ada.post(asked.url, {"password": "a guess"}))
    assert Authenticator.objects.count() == 2
    asked = ada.get(reverse("mfa_generate_recovery_codes"))
    ada.post(asked.url, {"password": PASSWORD})
    new = ada.post(reverse("mfa_generate_recovery_codes"), follow=True).context["unused_codes"]
    assert [who(with_code(code)) for code in (old[0], new[0])] == [None, "ada"]


def test_a_required_factor_must_be_set_up_before_anything_else(ada, admin):
    require(admin)
    assert who(ada) is None
    held, intruder = with_password(), with_password()
    assert "A second factor is required here" in text(held.page)
    assert held.post(reverse("own-account"), {"name": "a token"}).url == reverse("mfa_index")
    assert held.get("/", headers={"HX-Request": "true"})["HX-Redirect"] == reverse("mfa_index")
    add_app(held)
    assert (who(held), who(intruder), User.objects.get(username="ada").tokens.count()) == ("ada", None, 0)
    held.post(reverse("mfa_deactivate_totp"))
    assert held.get("/").url == reverse("mfa_index")
    require(admin, "optional")
    assert who(held) == "ada"


def test_requiring_a_factor_holds_the_admin_too_and_leaves_alone_those_who_have_one(ada):
    add_app(ada)
    account("chief", is_superuser=True)
    chief = with_password("chief")
    require(chief)
    assert (who(ada), chief.get("/").url) == ("ada", reverse("mfa_index"))


def test_an_admin_resets_a_factor_which_ends_its_sessions(ada, admin):
    add_app(ada)
    admin.post(reverse("account-sign-in", args=[User.objects.get(username="ada").pk]), {"reset": ""})
    assert (who(ada), who(with_password())) == (None, "ada")
    assert logged("account") == ["Added an authenticator app", "Reset the second factor of ada"]


def test_under_another_secret_key_a_factor_still_guards_the_account(ada, settings):
    key, codes = add_app(ada)
    settings.SECRET_KEY = "another " * 8
    assert [who(with_code(code)) for code in (code_of(key), codes[0])] == [None, None]
