import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.stewardship.scene import text
from tests.stewardship.sign_in.people import account, logged, who, with_password

SCRIPT = {"HX-Request": "true"}


@pytest.fixture
def browser(db, wait):
    account()
    return with_password()


def test_a_session_lasts_while_it_is_used_and_ends_after_an_idle_hour(browser, wait):
    for _ in range(3):
        wait(59)
        assert who(browser) == "ada"
    wait(61)
    page = browser.get("/joins/", follow=True)
    assert (page.redirect_chain, "Your session has ended" in text(page)) == ([("/sign-in/?next=/joins/", 302)], True)
    wait(-61)
    assert who(browser) is None


def test_polling_keeps_no_session_alive_and_its_page_then_reloads(browser, wait):
    for _ in range(3):
        wait(19)
        assert browser.get("/", headers=SCRIPT).status_code == 200
    wait(19)
    assert browser.get("/", headers=SCRIPT, follow=True)["HX-Refresh"] == "true"


def test_answers_alone_keep_a_session_alive_at_one_write_a_minute(matched, wait):
    questions = [matched.question("3", "4"), matched.question("5", "6")]
    wait(50)
    with CaptureQueriesContext(connection) as queries:
        for question in questions:
            sent, headers = {"seen": question["seen"], "answer": "match"}, SCRIPT | {"Prefer": "return=minimal"}
            answered = matched.steward.post(matched.url("answer", question["task"].pk), sent, headers=headers)
            assert answered.status_code == 204
    assert sum(one["sql"].startswith('UPDATE "django_session"') for one in queries) == 1
    wait(50)
    assert (who(matched.steward), who(matched.teammate)) == ("steward", None)


def test_no_session_outlasts_a_day(browser, wait):
    seen = [wait(50) or who(browser) for _ in range(29)]
    assert seen == ["ada"] * 28 + [None]


def test_turning_passwords_off_ends_the_sessions_that_they_began(browser, settings):
    settings.PASSWORDS = False
    assert who(browser) is None


def test_signing_in_and_out_is_logged(browser):
    browser.post("/sign-out/")
    assert (who(browser), logged("sign_in")) == (None, ["Signed in with a password", "Signed out"])
