"""The web process killed."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.processes.pages import at_rest, shown_pair, sign_in
from tests.services import eventually


@pytest.mark.services(once=True)
def test_an_upload_that_is_cut_short_leaves_nothing_and_can_be_sent_again(trial):
    loads = trial.api.get("/loads")["items"]
    assert trial.decide() == 201
    trial.hold.at("uploads/")
    with ThreadPoolExecutor(1) as threads:
        sent = threads.submit(trial.upload)
        assert trial.hold.reached() == trial.server.pid
        trial.server.kill()
        assert isinstance(sent.exception(), OSError)
    trial.server.wait()
    trial.hold.release()
    (half,) = trial.files.glob("uploads/*.part")
    os.utime(half, (0, 0))

    trial.server = trial.installation.serve()
    assert [load["id"] for load in trial.api.get("/loads")["items"]] == [load["id"] for load in loads]
    trial.check_decisions_hold()
    trial.check_upload_works()
    eventually(lambda: not any(trial.files.glob("uploads/*")))


def test_the_review_screen_says_that_an_answer_found_no_server_and_sends_it_once_there_is_one(trial, open_page):
    if not trial.api.get()["backlog"]["review"]:
        trial.use_other_rules()
        trial.check_finishes(trial.start_run())
    page = sign_in(open_page())
    page.goto("/campaigns/1/review/")
    pair = shown_pair(page)
    at_rest(page)
    trial.server.kill()
    trial.server.wait()
    try:
        page.keyboard.press("y")
        expect(page.get_by_role("alert")).to_contain_text("The server did not answer")
        expect(page.locator("#sending")).to_have_text("Not saved yet: 1")
    finally:
        trial.server = trial.installation.serve()
    expect(page.locator("#sending")).to_have_text("Saved")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.console_errors.clear()
    trial.acknowledged[int(pair[0].split()[1][:-1])] = "match"
    trial.check_decisions_hold()
