import pytest
from django.test import Client

from tests.stewardship.browser_forms import form_with
from tests.stewardship.scene import signed_in, text


def add(client, scene, name, password=""):
    return client.post(scene.url("people"), {"username": name, "password": password, "role": "steward"})


def signs_in(client, name, password):
    return client.post("/sign-in/", {"username": name, "password": password}).status_code == 302


def test_an_admin_creates_a_steward_who_can_then_sign_in_and_review(scene):
    add(signed_in("root", is_superuser=True), scene, "newcomer", "a long enough password")
    client = Client()
    assert signs_in(client, "newcomer", "a long enough password")
    assert client.get(scene.url("review")).status_code == 200


def test_an_owner_adds_existing_accounts_but_creates_none(scene):
    add(scene.owner, scene, "OUTSIDER")
    assert scene.outsider.get(scene.url("review")).status_code == 200
    assert "no account named nobody" in text(add(scene.owner, scene, "nobody", "a long enough password"))


def test_adding_someone_never_changes_their_password(scene):
    response = add(signed_in("root", is_superuser=True), scene, "outsider", "a long enough password")
    assert "already has an account" in text(response)
    assert not signs_in(Client(), "outsider", "a long enough password")


def test_a_weak_password_is_refused(scene):
    assert "too short" in text(add(signed_in("root", is_superuser=True), scene, "newcomer", "abc"))


@pytest.mark.services
def test_a_removed_steward_loses_the_campaign_and_an_owner_cannot_remove_themselves(scene):
    for member in scene.campaign.members.all():
        scene.owner.post(scene.url("remove-person", member.pk))
    assert scene.steward.get(scene.url("review")).status_code == 404
    assert scene.owner.get(scene.url("people")).status_code == 200


def test_an_owner_cannot_give_up_their_own_role(scene):
    assert "Another owner" in text(scene.owner.post(scene.url("people"), {"username": "owner", "role": "viewer"}))
    assert scene.campaign.members.get(user=scene.owner.user).role == "owner"


def test_a_way_of_working_that_was_left_open_wipes_nothing(scene):
    def opened():
        return form_with(scene.owner.get(scene.url("workflow")), "lease_minutes")

    def stored():
        scene.campaign.refresh_from_db()
        return scene.campaign.double_percent, scene.campaign.lease_minutes

    stale, other = opened(), opened()
    for _ in range(2):
        assert "Nothing was saved" not in text(
            other.send(scene.owner, {"double_percent": 40, "lease_minutes": 7}, follow=True)
        )
    mended = form_with(stale.send(scene.owner, {"lease_minutes": 0}), "lease_minutes")
    for form in (stale, mended):
        assert "changed since you saw them" in text(form.send(scene.owner, {"lease_minutes": 9}, follow=True))
    assert stored() == (40, 7)
    opened().send(scene.owner, {"lease_minutes": 9})
    assert stored() == (40, 9)
