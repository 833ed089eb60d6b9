"""Tokens. The walk of every route as every role, the API's too, is in campaigns/test_access.py."""

from django.test import Client
from django.utils import timezone

from stewardship.accounts.models import Token
from tests.stewardship.api.operations import ADMINS, NEEDS, statuses
from tests.stewardship.scene import signed_in, text


def refused(found):
    assert max(found.values()) < 500
    return {name for name, status in found.items() if status in (401, 403)}


def test_an_admin_has_them_all(matched, api):
    assert not refused(statuses(api(signed_in("root", is_superuser=True)).client, matched))


def test_an_outsider_is_listed_no_campaign(scene, api):
    assert api(scene.outsider).get("/campaigns")["items"] == []


def test_no_token_a_session_a_revoked_token_and_a_deactivated_user_get_nothing(matched, api):
    revoked, deactivated = api(matched.owner), api(matched.steward)
    Token.objects.filter(user=matched.owner.user).delete()
    matched.steward.user.is_active = False
    matched.steward.user.save()
    for client in (Client(), matched.owner, revoked.client, deactivated.client):
        assert set(statuses(client, matched).values()) == {401}


def test_an_archived_campaign_is_read_and_not_changed(matched, api):
    matched.campaign.archived_at = timezone.now()
    matched.campaign.save()
    kept = NEEDS["viewer"] | {
        "list_rule_sets",
        "get_rule_set",
        "list_loads",
        "get_load",
        "get_import",
        "get_databases",
        "list_flag_questions",
    }
    kept |= {"get_protection", "list_schedules", "list_occurrences"}
    assert refused(statuses(api(matched.owner).client, matched)) == ADMINS.union(*NEEDS.values()) - kept


def test_the_docs_list_every_operation_and_an_unknown_route_points_to_them(scene):
    page = text(scene.outsider.get("/api/docs"))
    assert all(address in page for address in Client().get("/api/openapi.json").json()["paths"])
    assert "/api/docs" in Client().post("/api/nothing").json()["detail"]
