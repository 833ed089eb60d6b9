from io import StringIO
from smtplib import SMTPException

import pytest
from allauth.mfa.models import Authenticator
from django.core import mail
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from stewardship.accounts.models import User
from stewardship.sign_in.links import INVITATION
from tests.services import eventually
from tests.stewardship.scene import text
from tests.stewardship.sign_in.people import account, add_app, link_in, logged, who, with_password

pytestmark = pytest.mark.django_db
NEW = "a new and long password"
INVITED = {"username": "ben", "email": "ben@example.com"}


@pytest.fixture(autouse=True)
def mail_server(settings):
    """The tests' mail stays in memory, and goes to no server."""
    settings.EMAIL_HOST, settings.DEFAULT_FROM_EMAIL = "127.0.0.1", "stewardship@example.com"


def choose(link, password=NEW):
    browser = Client()
    browser.page = browser.post(link, {"new_password1": password, "new_password2": password}, follow=True)
    return browser


def forget(name_or_address):
    return text(Client().post(reverse("forgot-password"), {"who": name_or_address}, follow=True))


def reset_link():
    forget("ada")
    return link_in(eventually(lambda: mail.outbox).pop().body)


def command_link(*arguments):
    call_command("signin", *arguments, stdout=(said := StringIO()))
    return link_in(said.getvalue())


def test_an_invitation_lets_someone_choose_a_password_once(admin):
    admin.post(reverse("invite"), INVITED)
    (sent,) = mail.outbox
    link = link_in(sent.body)
    assert (sent.to, "Your username is ben" in text(Client().get(link))) == (["ben@example.com"], True)
    assert "too common" in text(choose(link, "password").page)
    assert who(choose(link)) == who(with_password("ben", NEW)) == "ben"
    assert choose(link, "a thief's own password").page.status_code == 410
    assert logged("account") == ["Created ben", "Invited ben", "Accepted their invitation"]


@pytest.mark.parametrize("fault", ["no server", "refused"])
def test_an_invitation_that_cannot_be_sent_is_given_to_the_admin(admin, settings, monkeypatch, fault):
    def refuse(message):
        raise SMTPException

    monkeypatch.setattr(mail.EmailMessage, "send", refuse)
    settings.EMAIL_HOST *= fault == "refused"
    said = text(admin.post(reverse("invite"), INVITED, follow=True))
    assert (who(choose(link_in(said))), "did not take" in said) == ("ben", fault == "refused")


def test_a_name_that_is_taken_cannot_be_invited(admin):
    assert "already an account" in text(admin.post(reverse("invite"), {"username": "ROOT"}))


@pytest.mark.parametrize("change", [{"is_active": False}, {"email": "the.right.ben@example.com"}])
def test_deactivating_or_readdressing_an_account_voids_its_invitation(admin, change):
    admin.post(reverse("invite"), INVITED)
    User.objects.filter(username="ben").update(**change)
    assert choose(link_in(mail.outbox[0].body)).page.status_code == 410


def test_a_reset_sets_the_password_ends_sessions_and_lifts_a_lock():
    account(email="ada@example.com")
    earlier = with_password()
    for guess in "abcde":
        with_password("ada", guess)
    assert who(choose(reset_link())) == "ada"
    assert (who(earlier), who(with_password()), who(with_password("ada", NEW))) == (None, None, "ada")


def test_a_reset_is_no_way_round_a_second_factor():
    account(email="ada@example.com")
    add_app(with_password())
    link = reset_link()
    for other_kind in ("/invitation/", "/link/"):
        assert Client().post(link.replace("/reset/", other_kind)).status_code == 410
    browser = choose(link)
    assert (who(browser), browser.page.redirect_chain[-1][0]) == (None, reverse("mfa_authenticate"))


def test_asking_for_a_reset_tells_a_stranger_nothing_and_floods_nobody():
    account(email="ada@example.com"), account("gone", email="gone@example.com", is_active=False)
    assert len({forget(one) for one in ["nobody", "gone", *["ADA@example.com", "ada"] * 3]}) == 1
    assert logged("account") == ["Sent ada a link to reset their password"] * 3
    eventually(lambda: [one.to for one in mail.outbox] == [["ada@example.com"]] * 3)


def test_without_mail_no_reset_is_offered(settings):
    assert "Forgot your password" in text(Client().get("/sign-in/"))
    settings.EMAIL_HOST = ""
    account(email="ada@example.com")
    assert "Forgot your password" not in text(Client().get("/sign-in/"))
    assert ("Ask an admin" in forget("ada"), logged("account")) == (True, [])


def test_a_link_leads_to_the_installations_address_whatever_host_was_asked(settings):
    settings.PUBLIC_URL, settings.SECURE_SSL_HOST = "https://stewardship.example.com", "stewardship.example.com"
    account(email="ada@example.com")
    forget("ada")
    assert "\nhttps://stewardship.example.com/sign-in/reset/" in eventually(lambda: mail.outbox)[0].body


def test_a_stranger_cannot_choose_the_host_that_a_link_leads_to(settings):
    settings.ALLOWED_HOSTS = ["*", "Named.example.com"]
    account(email="ada@example.com")
    for host, sent in (("other.example.com", 0), ("named.example.com:8000", 1)):
        Client(headers={"Host": host}).post(reverse("forgot-password"), {"who": "ada"})
        assert len(logged("account")) == sent
    assert "\nhttp://named.example.com:8000/sign-in/reset/" in eventually(lambda: mail.outbox)[0].body


def test_each_kind_of_link_has_its_own_life(admin, wait):
    account(email="ada@example.com")
    admin.post(reverse("invite"), INVITED)
    links = [link_in(mail.outbox.pop().body), reset_link(), command_link("ada")]
    alive = []
    for minutes in (9, 2, 50, 7 * 24 * 60):
        wait(minutes)
        alive.append(sum(Client().get(link).status_code == 200 for link in links))
    assert alive == [3, 2, 1, 0]


def test_only_an_admin_sets_an_address():
    user = account(email="ada@example.com")
    browser = with_password()
    assert "ada@example.com An admin can change it" in text(browser.get(reverse("mfa_index")))
    assert browser.post(reverse("own-address"), {"email": "other@example.com"}).status_code == 403
    assert User.objects.get(pk=user.pk).email == "ada@example.com"


def test_changing_ones_address_takes_the_password_again(wait):
    user, sent = account(is_superuser=True), {"email": "ada@example.com"}
    browser = with_password()
    wait(6)
    asked = browser.post(reverse("own-address"), sent)
    assert User.objects.get(pk=user.pk).email == ""
    browser.post(asked.url, {"password": "a long enough password"})
    assert User.objects.get(pk=user.pk).email == "ada@example.com"


def test_the_command_line_is_a_way_in_without_password_or_factor_once(settings):
    account()
    add_app(with_password())
    settings.PASSWORDS = False
    assert who(with_password()) is None
    link, first, second = command_link("ada"), Client(), Client()
    first.get(link)
    assert who(first) is None
    first.post(link), second.post(link)
    assert (who(first), who(second), Authenticator.objects.count()) == ("ada", None, 2)
    assert logged("sign_in")[-1] == "Signed in with a link from the command line"
    command_link("ada", "--reset-second-factor")
    assert not Authenticator.objects.exists()


@pytest.mark.parametrize("name", ["nobody", "gone", "\udcff"])
def test_the_command_refuses_a_name_that_cannot_sign_in(name):
    account("gone", is_active=False)
    with pytest.raises(CommandError, match="can sign in"):
        command_link(name)


def test_a_service_account_has_no_way_in(admin):
    user = account(email="ada@example.com")
    links = [reset_link(), command_link("ada"), link_in(INVITATION.address(user, "http://testserver"))]
    assert [Client().get(link).status_code for link in links] == [200] * 3
    User.objects.filter(pk=user.pk).update(is_service=True)
    assert [choose(link).page.status_code for link in links] == [410] * 3
    assert who(with_password()) is None
    admin.post(reverse("account-sign-in", args=[user.pk]), {"invite": ""})
    assert not mail.outbox
    with pytest.raises(CommandError):
        command_link("ada")
