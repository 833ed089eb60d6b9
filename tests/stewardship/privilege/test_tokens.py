"""Tokens with limits, and service accounts."""

import io
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from stewardship.accounts.models import Token, User
from stewardship.audit.models import Entry
from stewardship.campaigns.models import Campaign
from stewardship.sign_in.links import COMMAND, INVITATION, RESET
from tests.stewardship.api import operations
from tests.stewardship.scene import signed_in, text


def bearer(secret):
    return Client(headers={"Authorization": f"Bearer {secret}"})


def from_command(*arguments):
    call_command("token", *arguments, stdout=(out := io.StringIO()))
    return bearer(out.getvalue().strip())


def from_page(client, address, **sent):
    return bearer(client.post(address, {"name": "nightly", **sent}, follow=True).context["secret"])


def test_a_token_that_only_reads_is_refused_every_change_even_for_an_admin(matched):
    program = from_page(signed_in("root", is_superuser=True), reverse("own-account"), is_read_only="on")
    for where, methods in operations.addresses(matched).items():
        for method, name in methods.items():
            is_lookup = name in ("match_record", "look_up_records", "reconcile")
            only_reads = (method == "GET" or is_lookup) and name not in operations.ADMINS
            assert (operations.call(program, method, where, name).status_code != 403) == only_reads, name


def test_a_token_reaches_only_its_campaigns_also_once_they_are_gone(scene):
    admin, own = signed_in("root", is_superuser=True), Campaign.objects.create(name="Customers")
    by_page = from_page(admin, reverse("own-account"), campaigns=[own.pk])
    for program in (by_page, from_command("root", "--campaign", "Customers")):
        assert [one["name"] for one in program.get("/api/campaigns").json()["items"]] == ["Customers"]
    found = operations.statuses(by_page, scene)
    assert {found[name] for names in operations.NEEDS.values() for name in names} == {404}
    assert {found[name] for name in operations.ADMINS} == {403}
    assert "Only in Customers" in text(admin.get(reverse("own-account")))
    own.delete()
    assert by_page.get("/api/campaigns").json()["items"] == []


def test_a_token_expires_and_its_key_for_reconciliation_with_it(scene):
    program = from_command("steward", "--days", "30", "--read-only")
    assert Token.objects.get().expires_at - timezone.now() == pytest.approx(timedelta(30), abs=timedelta(hours=1))
    assert Entry.objects.get().after == "read-only, expires after 30 days"
    address = program.get(f"/api/campaigns/{scene.campaign.pk}/reconcile/address").json()["url"]
    assert Client().get(address).status_code == 200
    Token.objects.update(expires_at=timezone.now())
    assert (program.get("/api/campaigns").status_code, Client().get(address).status_code) == (401, 401)
    assert "expired" in text(scene.steward.get(reverse("own-account")))


def test_a_service_account_has_tokens_and_no_way_to_sign_in(scene):
    admin = signed_in("root", is_superuser=True)
    address = admin.post(reverse("accounts"), {"service": "warehouse"})["Location"]
    scene.owner.post(scene.url("people"), {"username": "warehouse", "role": "viewer"})
    program, account = from_page(admin, address), User.objects.get(username="warehouse")
    assert [one["role"] for one in program.get("/api/campaigns").json()["items"]] == ["viewer"]
    assert Entry.objects.filter(by=admin.user, what="Made the token “nightly” for warehouse").exists()

    admin.post(
        reverse("account", args=[account.pk]), dict.fromkeys(["new_password1", "new_password2"], "a long one 47")
    )
    account.refresh_from_db()
    assert not account.has_usable_password()
    assert not any(link.is_for(account) for link in (COMMAND, INVITATION, RESET))
    assert "already an account" in text(admin.post(reverse("accounts"), {"service": "Warehouse"}))
    assert admin.get(reverse("service-account", args=[scene.owner.user.pk])).status_code == 404

    revoking = reverse("revoke-token", args=[account.tokens.get().pk])
    assert (scene.owner.post(revoking).status_code, admin.post(revoking).status_code) == (404, 302)
    assert program.get("/api/campaigns").status_code == 401


def test_the_command_makes_a_service_account_once(db):
    for _ in range(2):
        assert from_command("warehouse", "--service").get("/api/campaigns").status_code == 200
    assert (User.objects.get().is_service, Token.objects.count()) == (True, 2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["steward", "--days", "0"], "--days must be"),
        (["steward", "--name", " "], "--name must be"),
        (["new", "--service", "--campaign", "Nothing"], "No campaign is called"),
        (["steward", "--service"], "already an account"),
        (["two words", "--service"], "valid username"),
    ],
)
def test_the_command_makes_nothing_of_bad_options(scene, arguments, message):
    with pytest.raises(CommandError, match=message):
        from_command(*arguments)
    assert (Token.objects.count(), User.objects.filter(is_service=True).count()) == (0, 0)
