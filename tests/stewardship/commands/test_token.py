import io
import os
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from stewardship.accounts.models import Token, User
from stewardship.audit.models import Entry
from tests.shared import ROOT
from tests.stewardship.scene import text


def printed(user):
    call_command("token", user, stdout=(out := io.StringIO()))
    return out.getvalue()


def test_each_call_prints_only_a_new_token_that_has_the_users_role(scene):
    first, second = printed("steward"), printed("steward")
    assert first != second
    for line in (first, second):
        caller = Client(headers={"Authorization": "Bearer " + line.removesuffix("\n")})
        assert [one["role"] for one in caller.get("/api/campaigns").json()["items"]] == ["steward"]


def test_the_token_is_logged_and_listed_on_its_owners_page_without_its_secret(scene):
    secret = printed("steward").strip()
    logged = Entry.objects.values_list("by__username", "event", "what")
    assert list(logged) == [("steward", "account", "Made the token “command line”")]
    page = text(scene.steward.get(reverse("own-account")))
    assert "command line" in page
    assert secret not in page + str(list(Token.objects.values()))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nobody", "no account named 'nobody'"),
        ("caf\udce9", "no account named 'caf"),
        ("left", "'left' is deactivated"),
    ],
)
def test_an_unknown_or_deactivated_user_gets_no_token(db, name, message):
    User.objects.create(username="left", is_active=False)
    with pytest.raises(CommandError, match=message):
        printed(name)
    assert not Token.objects.exists()
    assert not Entry.objects.exists()


def test_the_wrong_data_folder_gives_advice_and_nothing_that_could_be_taken_for_a_token(tmp_path):
    environment = os.environ | {"STEWARDSHIP_HOME": str(tmp_path), "DATABASE_URL": ""}
    command = [sys.executable, ROOT / "manage.py", "token", "admin"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Set STEWARDSHIP_HOME" in done.stderr
    assert "Traceback" not in done.stderr
