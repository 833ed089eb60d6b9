"""Single sign-on against a real provider. The browser's part is played by Django's client and by requests."""

from dataclasses import replace
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from django.db.models import F
from django.test import Client
from django.urls import reverse

from stewardship.accounts.models import User, ensure_admin
from stewardship.accounts.tokens import issue_token
from stewardship.campaigns.models import Campaign
from stewardship.retention.campaigns import delete_campaign
from stewardship.sign_in import environment
from stewardship.sign_in.models import Grant, GroupRole, Identity
from tests.identity_provider import identity_provider
from tests.services import PATIENCE, free_port
from tests.stewardship.scene import text, work
from tests.stewardship.sign_in.people import PASSWORD, account, add_app, link_in, logged, who, with_password

HOST = "localhost"


@pytest.fixture(scope="module")
def running_provider(tmp_path_factory):
    with identity_provider(tmp_path_factory.mktemp("provider"), f"http://{HOST}") as provider:
        yield provider


@pytest.fixture(autouse=True)
def provider(running_provider, settings, db):
    settings.OIDC = environment.provider(running_provider.environment)
    return running_provider


def new_browser():
    return Client(headers={"Host": HOST})


def way_back(address, subject):
    """Sign in at the provider, and return the address of ours that it sends the browser to."""
    with requests.Session() as there:
        asked = there.get(address, timeout=PATIENCE)
        onward = there.post(asked.url, {"subject": subject}, allow_redirects=False, timeout=PATIENCE)
        back = there.send(onward.next, allow_redirects=False, timeout=PATIENCE)
    return back.headers["Location"].removeprefix(f"http://{HOST}")


@pytest.fixture
def arrive(provider):
    def arrive(subject="s1", *, browser=None, address=None, next_page="", **claims):
        provider.describe(subject, **{"preferred_username": "ada"} | claims)
        browser = browser or new_browser()
        address = address or browser.get(reverse("to-provider"), {"next": next_page}).url
        browser.page = browser.get(way_back(address, subject), follow=True)
        return browser

    return arrive


def give(admin, campaign, group, role):
    admin.post(reverse("sign-in-rules"), {"group": group, "campaign": campaign.pk, "role": role})


def role_of(name, campaign):
    return campaign.members.filter(user__username=name).values_list("role", flat=True).first()


def test_a_newcomer_gets_an_account_and_lands_where_they_were_going(arrive):
    browser = arrive(groups=["staff"], email="ada@example.com", next_page="/joins/")
    user = User.objects.get()
    assert (who(browser), browser.page.redirect_chain[-1][0]) == ("ada", "/joins/")
    assert (user.email, user.is_superuser, user.has_usable_password()) == ("ada@example.com", False, False)
    assert logged("account", "sign_in") == ["Created ada, by single sign-on", "Signed in with single sign-on"]
    assert arrive(groups=["staff"], next_page="http://localhost:1/").page.redirect_chain[-1][0] == "/"


@pytest.mark.parametrize("claims", [{}, {"groups": []}, {"groups": ["IT", "its"]}, {"groups": "staffing"}])
def test_there_is_no_account_for_someone_whose_groups_give_nothing(arrive, claims):
    assert "None of your groups has access" in text(arrive(**claims).page)
    assert (User.objects.count(), len(logged("sign_in_failure"))) == (0, 1)


@pytest.mark.parametrize(
    "claims", [{"preferred_username": "ADA"}, {"preferred_username": "eve", "email": "Ada@example.com"}]
)
def test_no_account_is_taken_over_by_its_name_or_address(arrive, claims):
    account(email="ada@example.com", is_superuser=True)
    browser = arrive(groups=["it"], email_verified=True, **claims)
    assert (who(browser), Identity.objects.count(), who(with_password())) == (None, 0, "ada")
    assert "An account here has your name or e-mail address" in text(browser.page)


@pytest.mark.services
def test_an_account_follows_the_subject_whatever_the_name_and_address_become(arrive, settings):
    same = {"groups": ["staff"], "email": "ada@example.com"}
    assert [who(arrive(subject, **same)) for subject in ("s1", "s2")] == ["ada", "ada-2"]
    assert who(arrive("s2", groups=["staff"], preferred_username="renamed")) == "ada-2"
    Identity.objects.update(issuer="https://former.example.com")
    assert who(arrive("s1", groups=["staff"], preferred_username="Eve <b>")) == "Eve-b"


def test_admin_comes_and_goes_with_its_group_and_a_restart_still_finds_a_name(arrive):
    first = arrive(preferred_username="admin", groups=["it"])
    assert first.get("/accounts/").status_code == 200
    arrive(groups=["staff"])
    assert first.get("/accounts/").status_code == 403
    assert ensure_admin()[0].username == "admin-2"


def test_without_admin_groups_admins_are_made_by_hand(arrive, settings):
    settings.OIDC = replace(settings.OIDC, admin_groups=frozenset())
    arrive(groups=["staff"])
    User.objects.update(is_superuser=True)
    assert arrive(groups=["staff"]).get("/accounts/").status_code == 200


@pytest.mark.services
def test_the_highest_role_of_ones_groups_holds_until_they_are_left(matched, admin, arrive):
    give(admin, matched.campaign, "readers", "viewer"), give(admin, matched.campaign, "buyers", "steward")
    ada = arrive(groups=["buyers", "readers"])
    held = matched.ask(ada)["task"]
    assert "ada Steward by group" in text(matched.owner.get(matched.url("people")))
    arrive(groups=["readers"])
    assert (role_of("ada", matched.campaign), matched.ask()["task"]) == ("viewer", held)
    arrive()
    assert ada.get(matched.url("campaign")).status_code == 404
    assert logged("people").count("Changed the role of ada, by their groups") == 3


def test_a_role_that_an_owner_gave_is_kept(scene, admin, arrive):
    give(admin, scene.campaign, "buyers", "validator")
    arrive(groups=["staff"])
    found = []
    for by_hand in ("viewer", "owner"):
        scene.owner.post(scene.url("people"), {"username": "ada", "role": by_hand})
        for groups in (["buyers"], ["buyers"], [], ["buyers"]):
            arrive(groups=groups)
            found.append(role_of("ada", scene.campaign))
    assert found == ["validator", "validator", "viewer", "validator", *["owner"] * 4]


def test_what_an_admin_takes_from_a_group_goes_at_once_and_what_they_give_waits(scene, admin, arrive):
    give(admin, scene.campaign, "buyers", "steward")
    arrive(groups=["buyers"])
    found = []
    for role in ("owner", "viewer"):
        give(admin, scene.campaign, "buyers", role)
        found.append(role_of("ada", scene.campaign))
    admin.post(reverse("sign-in-rules"), {"remove": GroupRole.objects.get().pk})
    assert [*found, role_of("ada", scene.campaign)] == ["steward", "viewer", None]


def test_a_deleted_campaign_takes_its_groups_with_it(scene, admin, arrive):
    give(admin, scene.campaign, "buyers", "steward")
    arrive(groups=["buyers"])
    delete_campaign(scene.campaign, admin.user)
    work()
    assert [model.objects.count() for model in (Campaign, GroupRole, Grant)] == [0, 0, 0]


@pytest.mark.parametrize(
    ("claim", "claims"),
    [
        ("groups", {"only_in": {"id_token": {"groups": ["it"]}}}),
        ("groups", {"only_in": {"userinfo": {"groups": "it"}}}),
        ("realm_access.roles", {"realm_access": {"roles": ["it", None]}}),
        ("https://example.com/groups", {"https://example.com/groups": ["it"]}),
    ],
)
def test_groups_are_found_where_providers_put_them(arrive, settings, claim, claims):
    settings.OIDC = replace(settings.OIDC, groups_claim=claim)
    assert arrive(**claims).get("/accounts/").status_code == 200


@pytest.mark.parametrize(
    "claims",
    [
        {"groups": ["it"], "only_in": {"userinfo": {"sub": "another"}}},
        {"groups": ["it"], "only_in": {"id_token": {"aud": "another client"}}},
        {"_claim_names": {"groups": "src1"}},
    ],
)
def test_an_answer_that_cannot_be_trusted_or_is_not_whole_changes_nothing(arrive, claims):
    arrive(groups=["it"])
    assert (who(arrive(**claims)), User.objects.get().is_superuser) == (None, True)


def test_the_way_back_works_once_and_only_in_the_browser_that_left(provider):
    provider.describe("s1", groups=["staff"], preferred_username="ada")
    browser, other = new_browser(), new_browser()
    address = browser.get(reverse("to-provider")).url
    assert parse_qs(urlsplit(address).query)["code_challenge_method"] == ["S256"]
    back = way_back(address, "s1")
    assert "Signing in with Example ID did not work" in text(other.get(back, follow=True))
    browser.get(back)
    assert (who(other), who(browser)) == (None, "ada")
    browser.post("/sign-out/"), browser.get(back)
    assert who(browser) is None


@pytest.mark.parametrize("change", [{"is_active": False}, {"is_service": True}])
def test_a_deactivated_or_service_account_stays_out_and_gains_nothing(arrive, change):
    arrive(groups=["staff"])
    User.objects.update(**change)
    assert (who(arrive(groups=["it"])), User.objects.get().is_superuser) == (None, False)


def test_a_provider_that_fails_gives_a_plain_message(arrive, settings, provider):
    settings.OIDC = replace(settings.OIDC, client_secret="wrong")
    assert "did not work" in text(arrive(groups=["it"]).page)
    for issuer in (f"http://127.0.0.1:{free_port()}", f"{provider.url}/elsewhere"):
        settings.OIDC = replace(settings.OIDC, issuer=issuer)
        assert "did not work" in text(new_browser().get(reverse("to-provider"), follow=True))
    assert not User.objects.exists()


def test_someone_connects_their_own_account_and_then_has_no_other_way_in(arrive, admin):
    user = account()
    browser, elsewhere = with_password(browser=new_browser()), with_password()
    add_app(browser)
    address = browser.post(reverse("connect-provider")).context["address"]
    assert who(arrive(browser=browser, address=address, preferred_username="a.lovelace")) == "ada"
    assert (who(arrive()), who(elsewhere), who(with_password())) == ("ada", None, None)
    admin.post(reverse("account", args=[user.pk]), {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert not User.objects.get(pk=user.pk).has_usable_password()
    user.set_password(PASSWORD), user.save()
    assert "cannot sign in this way" in text(with_password().page)


def test_connecting_takes_the_password_again_and_a_subject_that_is_free(arrive, wait):
    arrive(groups=["staff"], preferred_username="ben")
    account()
    browser = with_password(browser=new_browser())
    wait(6)
    asked = browser.post(reverse("connect-provider"))
    address = browser.post(asked.url, {"password": PASSWORD}).context["address"]
    assert "already connected" in text(arrive(browser=browser, address=address).page)
    assert (Identity.objects.get().user.username, who(with_password())) == ("ben", "ada")


def test_with_passwords_off_an_invitation_connects_an_account_and_an_admin_can_part_them(admin, arrive, settings):
    settings.PASSWORDS = False
    link = link_in(text(admin.post(reverse("invite"), {"username": "ben"}, follow=True)))
    browser, late = new_browser(), new_browser()
    browser.post(link, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    address, late_address = (one.post(link, {"connect": ""}).context["address"] for one in (browser, late))
    assert who(arrive(browser=browser, address=address)) == "ben"
    assert who(arrive("s2", browser=late, address=late_address)) is None
    admin.post(reverse("account-sign-in", args=[User.objects.get(username="ben").pk]), {"disconnect": ""})
    assert (who(browser), who(arrive())) == (None, None)


def test_a_required_factor_is_not_asked_of_the_providers_people(admin, arrive):
    admin.post(reverse("sign-in-rules"), {"second_factor": "required"})
    assert who(arrive(groups=["staff"])) == "ada"


def test_tokens_pause_once_the_provider_has_not_vouched_for_their_owner_for_thirty_days(arrive):
    assert "pause 30 days after your last sign-in" in text(arrive(groups=["it"]).get(reverse("own-account")))
    account("ben"), with_password("ben"), account("nightly", is_service=True)
    secrets = [issue_token(User.objects.get(username=name), "job") for name in ("ada", "ben", "nightly")]

    def statuses(days_later):
        User.objects.update(last_login=F("last_login") - timedelta(days_later))
        return [Client().get("/api/campaigns", headers={"Authorization": f"Bearer {s}"}).status_code for s in secrets]

    assert (statuses(29), statuses(2)) == ([200, 200, 200], [401, 200, 200])
    arrive(groups=["it"])
    assert statuses(0) == [200, 200, 200]


def test_disconnecting_an_account_takes_the_admin_that_its_group_gave(arrive, admin):
    arrive(groups=["it"])
    ada = User.objects.get(username="ada", is_superuser=True)
    admin.post(reverse("account-sign-in", args=[ada.pk]), {"disconnect": ""})
    assert not User.objects.get(username="ada").is_superuser
