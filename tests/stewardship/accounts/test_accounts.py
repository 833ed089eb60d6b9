import pytest
from django.test import Client
from django.urls import reverse

from stewardship.accounts.models import Token, User
from tests.stewardship.scene import signed_in, text

PASSWORD = "a long enough password"


@pytest.fixture
def admin(db):
    return signed_in("root", is_superuser=True)


def signs_in(name, password):
    return Client().post(reverse("sign-in"), {"username": name, "password": password}).status_code == 302


def test_an_admin_creates_deactivates_and_restores_an_account(admin):
    admin.post(reverse("accounts"), {"username": "new", "password1": PASSWORD, "password2": PASSWORD})
    address = reverse("account", args=[User.objects.get(username="new").pk])
    for state in ("deactivated", "active"):
        admin.post(address, {"state": state})
        assert signs_in("new", PASSWORD) == (state == "active")
    assert "Changed new active deactivated" in text(admin.get(reverse("whole-log")))


def test_deactivation_ends_an_open_session_and_frees_its_task(matched, admin):
    held = matched.ask()["task"]
    admin.post(reverse("account", args=[matched.steward.user.pk]), {"state": "deactivated"})
    assert matched.steward.get(matched.url("review")).url.startswith("/sign-in/")
    assert matched.ask(matched.teammate)["task"] == held


def test_an_admin_cannot_lock_themselves_out(admin):
    assert admin.post(reverse("account", args=[admin.user.pk]), {"state": "deactivated"}).status_code == 404


def test_people_change_their_own_password_if_they_know_the_old_one(db):
    client, new = signed_in("someone", password=PASSWORD), "another long password"
    for old in ("a guess", PASSWORD):
        client.post(reverse("own-account"), {"old_password": old, "new_password1": new, "new_password2": new})
        assert signs_in("someone", new) == (old == PASSWORD)
    assert client.get(reverse("own-account")).status_code == 200


def test_a_token_is_shown_once_stored_hashed_and_revoked_only_by_its_owner(scene):
    secret = scene.steward.post(reverse("own-account"), {"name": "nightly"}, follow=True).context["secret"]
    assert secret not in text(scene.steward.get(reverse("own-account"))) + str(list(Token.objects.values()))
    address = reverse("revoke-token", args=[Token.objects.get().pk])
    assert scene.teammate.post(address).status_code == 404
    scene.steward.post(address)
    assert not Token.objects.exists()


def test_a_password_that_an_admin_sets_ends_a_lock(admin):
    user = User.objects.create_user("forgetful", password="the old one")
    assert not any(signs_in("forgetful", guess) for guess in [*"abcde", "the old one"])
    admin.post(reverse("account", args=[user.pk]), {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert signs_in("forgetful", PASSWORD)


def test_an_admin_makes_another_and_takes_it_back_with_the_task_that_they_held(matched, admin):
    address = reverse("account", args=[matched.outsider.user.pk])
    admin.post(address, {"role": "admin"})
    held = matched.ask(matched.outsider)["task"]
    admin.post(address, {"role": "member"})
    assert matched.outsider.get(matched.url("review")).status_code == 404
    assert matched.ask()["task"] == held
    assert "Changed outsider admin member" in text(admin.get(reverse("whole-log")))


def test_setting_a_password_undoes_no_change_made_meanwhile(admin, monkeypatch):
    user, set_password = User.objects.create(username="leaver", is_superuser=True), User.set_password

    def slowly(account, password):
        User.objects.filter(pk=user.pk).update(is_active=False, is_superuser=False)
        set_password(account, password)

    monkeypatch.setattr(User, "set_password", slowly)
    admin.post(reverse("account", args=[user.pk]), {"new_password1": PASSWORD, "new_password2": PASSWORD})
    user.refresh_from_db()
    assert (user.is_active, user.is_superuser, user.check_password(PASSWORD)) == (False, False, True)
