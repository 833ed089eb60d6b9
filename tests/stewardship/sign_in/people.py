"""What people do to sign in, with Django's test client as their browser."""

import re

from django.contrib.auth import get_user
from django.test import Client
from django.urls import reverse

from stewardship.accounts.models import User
from stewardship.audit.models import Entry
from tests.authenticator_app import code_of

PASSWORD = "a long enough password"


def account(name="ada", **more):
    return User.objects.create_user(name, password=PASSWORD, **more)


def with_password(name="ada", password=PASSWORD, browser=None, **request):
    """A browser that has sent the sign-in form, with the page where that ended as its `page`."""
    browser = browser or Client()
    browser.page = browser.post("/sign-in/", {"username": name, "password": password}, follow=True, **request)
    return browser


def who(browser):
    """The name under which a browser can open the campaigns, or None."""
    page = browser.get("/")
    return get_user(page.wsgi_request).username if page.status_code == 200 else None


def add_app(browser):
    """Set up an authenticator app, and return its key and the recovery codes."""
    key = browser.get(reverse("mfa_activate_totp")).context["form"].secret
    page = browser.post(reverse("mfa_activate_totp"), {"code": code_of(key)}, follow=True)
    return key, re.findall(r"<code>(\d{8})</code>", page.content.decode())


def with_code(code, name="ada"):
    browser = with_password(name)
    browser.page = browser.post(reverse("mfa_authenticate"), {"code": code}, follow=True)
    return browser


def link_in(text):
    return re.search(r"https?://[^/\s]+(/sign-in/\w+/\?key=\S+)", text)[1]


def logged(*events):
    return list(Entry.objects.filter(event__in=events).order_by("pk").values_list("what", flat=True))
