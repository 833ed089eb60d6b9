"""A button that takes access away, gives all of it, or loses work for good, asks first."""

import re

from django.urls import reverse

from stewardship.accounts.tokens import issue_token
from tests.stewardship.rules.forms import edit
from tests.stewardship.scene import signed_in


def asking(response):
    """The labels of the page's buttons that ask first."""
    return {label.strip() for label in re.findall(r'<button[^>]*data-confirm="[^"]+"[^>]*>([^<]+)<', response.text)}


def test_the_buttons_that_change_access_ask_first(scene):
    admin = signed_in("root", is_superuser=True)
    signed_in("second", is_superuser=True)
    issue_token(admin.user, "nightly")
    assert asking(admin.get(reverse("accounts"))) == {"Make admin", "Remove admin", "Deactivate"}
    assert asking(admin.get(reverse("own-account"))) == {"Revoke"}
    assert asking(admin.get(scene.url("people"))) == {"Remove"}
    assert "Archive" in asking(admin.get(scene.url("removal")))


def test_the_buttons_that_lose_work_ask_first(matched):
    assert "Reopen" in asking(matched.owner.get(matched.url("tasks")))
    assert not asking(matched.owner.get(matched.url("rules-yaml")))
    edit(matched, "scoring", {"thresholds-merge": "0.75"})
    assert asking(matched.owner.get(matched.url("rules-yaml"))) == {
        "Import as the draft",
        "For people",
        "For companies",
    }
