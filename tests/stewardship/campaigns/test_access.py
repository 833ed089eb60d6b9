"""Every route, by every method, as every kind of visitor. A route that this file does not know fails it."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve, reverse

from stewardship.campaigns.models import Campaign
from tests.stewardship.api import operations
from tests.stewardship.api.caller import Caller
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import signed_in, text

METHODS = ["GET", "HEAD", "OPTIONS", "TRACE", "PUT", "PATCH", "DELETE", "POST"]
ROLES = ["viewer", "steward", "validator", "owner"]

SIGNING_IN = {
    *("sign-in", "account_login", "mfa_authenticate", "to-provider", "openid_connect_callback"),
    *("forgot-password", "reset-password", "invitation", "enter"),
}
OWN_SIGN_IN = {
    *("mfa_index", "connect-provider", "account_reauthenticate"),
    *("mfa_activate_totp", "mfa_deactivate_totp", "mfa_add_webauthn", "mfa_remove_webauthn"),
    *("mfa_view_recovery_codes", "mfa_generate_recovery_codes"),
}
PUBLIC = SIGNING_IN | {"health"}
SIGNED_IN = OWN_SIGN_IN | {"campaigns", "sign-out", "joins", "own-account", "revoke-token", "api-docs"}
ADMINS = {"create-campaign", "accounts", "account", "whole-log", "export-whole-log"}
ADMINS |= {"connections", "connection", "delete-connection"}
ADMINS |= {"sign-in-rules", "invite", "account-sign-in", "own-address", "service-account"}
OWN_JOINS = {"join", "cancel-join", "delete-join", "join-result"}
VIEWERS = {
    *("checks", "like-values", "held-changes"),
    *("campaign", "run", "output", "quality", "entities", "entity", "teaching-progress"),
    *("export-labels", "export-crosswalk", "export-golden", "export-report", "export-relations"),
    *("tasks", "task", "queues", "dashboard", "labels", "label", "log", "export-log"),
    *("patterns", "pattern", "mistakes", "exchange"),
}
STEWARDS = {
    *("regroup-patterns", "draw-pattern", "split-pattern"),
    *("review", "groups", "golden", "guarded", "audit", "revisit-skipped", "answer", "comment", "undo"),
    *("delete-queue", "teaching", "start-teaching", "split", "merge", "override", "ask", "correct-label"),
    *("import-labels", "import", "confirm-import", "discard-import", "export-sample"),
}
VALIDATORS = {"settle-pattern", "audit-settlement", "validation", "validate", "change-task"}
MEMBERS = VIEWERS | STEWARDS | VALIDATORS
OWNERS = {
    *("schedules", "change-schedule", "pause-schedule", "fire-schedule", "remove-schedule"),
    *("publish-run", "discard-run"),
    *("checked-columns", "checked-column", "protection"),
    *(
        "people",
        "workflow",
        "remove-person",
        "sources",
        "preview",
        "discard-upload",
        "cancel-load",
        "remove-source",
        "column-titles",
        "start-run",
        "cancel-run",
    ),
    *("databases", "extract", "read-again", "disconnect-source", "write-destination", "remove-destination"),
    *("start-what-if", "publish-what-if", "discard-what-if", "removal", "archive", "erase"),
    *("rules", "rules-step", "rules-summary", "rules-save", "rules-discard", "rules-yaml", "rules-download"),
    *("rules-versions", "version-download", "version-restore", "rules-answer", "adopt-teaching", "add-suggested-pass"),
    *("keep-settlement", "draw-sample", "draw-proof", "use-threshold", "decide-flags"),
}
SIGNED_IN |= {"notices"}
ADMINS |= {"webhooks", "webhook", "try-webhook", "replace-webhook-secret", "delete-webhook", "send-again"}
WITH_A_TOKEN_OF_THEIR_OWN = {"metrics"}
PAGES = PUBLIC | WITH_A_TOKEN_OF_THEIR_OWN | SIGNED_IN | ADMINS | OWN_JOINS | MEMBERS | OWNERS
NEEDS = dict(zip(ROLES, [VIEWERS, STEWARDS, VALIDATORS, OWNERS], strict=True))
POSTING_NEEDS = {"like-values": "steward", "held-changes": "steward", "tasks": "validator", "queues": "steward"}
"""A change to many tasks or values is posted to their list, and a new queue to the page of queues."""
API_WITHOUT_DATA = {"api/openapi.json", "api/"}
"""The schema, and what answers for a route that there is not."""


def routes(patterns=None, prefix=""):
    """Each route's whole pattern and its name, if it has one."""
    for one in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(one, URLResolver):
            yield from routes(one.url_patterns, f"{prefix}{one.pattern}")
        else:
            yield f"{prefix}{one.pattern}", one.name


def arguments(name):
    return get_resolver().reverse_dict[name][0][0][1]


def address(name, scene, **more):
    known = {"campaign_id": scene.campaign.pk, "step": "fields", "question": "columns", "name": "error"} | more
    return reverse(name, kwargs={argument: known.get(argument, 999999) for argument in arguments(name)})


def outcome(response):
    assert response.status_code < 500
    assert "private" in response["Cache-Control"] and "no-store" in response["Cache-Control"]
    assert response["Content-Security-Policy"].startswith("default-src 'self';")
    assert "unsafe" not in response["Content-Security-Policy"]
    if response.status_code == 401 or response.get("Location", "").startswith("/sign-in/?next="):
        return "sign in"
    return {403: "refused", 404: "not found", 405: "no such method"}.get(response.status_code, "let in")


def expected(visitor, needs):
    """What may come of a request that needs a role, an admin, an account ("anyone") or nothing ("public")."""
    if needs == "public":
        return {"let in"}
    if visitor == "anonymous" or needs == "its token":
        return {"sign in"}
    if visitor == "outsider" and needs in ROLES:
        return {"not found"}
    if needs == "admin" or (needs in ROLES and ROLES.index(visitor) < ROLES.index(needs)):
        return {"refused"}
    # The ids in the addresses are of nothing, so that the walk leaves the campaign as it is.
    return {"let in", "not found"}


def page_needs(name, method):
    if name in WITH_A_TOKEN_OF_THEIR_OWN:
        return "its token"
    if method == "POST" and name in POSTING_NEEDS:
        return POSTING_NEEDS[name]
    groups = NEEDS | {"public": PUBLIC, "anyone": SIGNED_IN | OWN_JOINS, "admin": ADMINS}
    return next(needs for needs, names in groups.items() if name in names)


def operation_needs(name):
    groups = operations.NEEDS | {"anyone": operations.ANYONE, "admin": operations.ADMINS}
    return next(needs for needs, names in groups.items() if name in names)


def test_every_route_is_known_here(scene):
    described = operations.addresses(scene)
    assert {name for methods in described.values() for name in methods.values()} == operations.EVERY
    api = API_WITHOUT_DATA | {resolve(one).route for one in described}
    assert sorted(str(name) for route, name in routes() if route not in api) == sorted(PAGES)


@pytest.mark.parametrize("visitor", ["anonymous", "outsider", *ROLES])
def test_each_visitor_reaches_their_own_routes_and_no_others(matched, visitor):
    browser = program = Client()
    if visitor != "anonymous":
        browser = matched.outsider if visitor == "outsider" else matched.member(visitor)
        program = Caller(browser.user, matched.campaign).client

    for where, methods in operations.addresses(matched).items():
        for method in METHODS:
            name = methods.get(method)
            found = outcome(operations.call(program, method, where, name))
            assert found in (expected(visitor, operation_needs(name)) if name else {"no such method"}), (method, where)

    # These two end what the others need.
    for name in sorted(PAGES, key=lambda name: (name == "sign-out", name == "archive", name)):
        where = address(name, matched)
        found = {method: outcome(browser.generic(method, where)) for method in METHODS}
        assert set(found.values()) != {"no such method"}, name
        for method in METHODS:
            assert found[method] in expected(visitor, page_needs(name, method)) | {"no such method"}, (method, name)


def test_an_outsider_is_listed_no_campaign(scene):
    assert "Suppliers" not in text(scene.outsider.get("/"))
    assert "Suppliers" in text(scene.steward.get("/"))


def test_an_admin_owns_every_campaign(matched):
    assert signed_in("root", is_superuser=True).get(matched.url("rules")).status_code == 200


def test_owning_one_campaign_reaches_nothing_in_another(matched):
    matched.decide("3", "4", "match")
    campaign, other = matched.campaign, Campaign.objects.create(name="Another")
    other.members.create(user=matched.outsider.user, role="owner")
    upload = SimpleUploadedFile("a.csv", SUPPLIERS.encode())
    matched.owner.post(reverse("joins"), {"left": upload, "right": SimpleUploadedFile("b.csv", SUPPLIERS.encode())})
    matched.owner.post(reverse("own-account"), {"name": "nightly"})
    theirs = {
        "number": 1,
        "entity_id": matched.ids()["1"],
        "left": matched.record("3").pk,
        "right": matched.record("4").pk,
        "record_id": matched.record("1").pk,
        "task_id": campaign.tasks.first().pk,
        "action_id": campaign.actions.first().pk,
        "load_id": campaign.loads.get().pk,
        "source_id": campaign.sources.get().pk,
        "queue_id": campaign.saved_queues.create(name="Urgent", filters={"overdue": "on"}, by=matched.owner.user).pk,
        "member_id": campaign.members.first().pk,
        "join_id": matched.owner.user.joins.get().pk,
        "token_id": matched.owner.user.tokens.get().pk,
    }
    seen = " ".join(str(matched.record(key).versions.get().pk) for key in "34")
    sent = {"answer": "distinct", "seen": seen}
    reached = {
        (name, send(address(name, matched, campaign_id=other.pk, **theirs), sent).status_code)
        for name in PAGES
        if theirs.keys() & set(arguments(name))
        for send in (matched.outsider.get, matched.outsider.post)
    }
    assert len(reached) > 30
    assert {one for one in reached if one[1] not in (400, 404, 405)} == {("remove-person", 302)}
    assert (campaign.members.count(), campaign.labels.get().verdict) == (3, "match")


def test_no_stored_file_has_an_address(matched, storage):
    stored = [path.relative_to(storage).as_posix() for path in storage.rglob("*") if path.is_file()]
    for where in (f"/{stored[0]}", f"/files/{stored[0]}", f"/static/{stored[0]}", "/static/../secret-key"):
        assert matched.owner.get(where).status_code == 404


def test_no_page_takes_a_change_without_the_csrf_token(scene):
    client = Client(enforce_csrf_checks=True)
    client.force_login(signed_in("root", is_superuser=True).user)
    for name in PAGES:
        response = client.post(address(name, scene))
        assert response.status_code == 403 and "That page was too old" in text(response), name


def test_an_open_page_whose_session_has_ended_reloads_itself(scene):
    response = Client().get(scene.url("review"), headers={"HX-Request": "true"}, follow=True)
    assert response["HX-Refresh"] == "true"
