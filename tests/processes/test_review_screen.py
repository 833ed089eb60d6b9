"""The review screen in Chromium: it runs ahead of the server, and loses nothing by that."""

import re

import pytest
from playwright.sync_api import expect

from tests.processes.caller import loaded_campaign
from tests.processes.pages import answer, at_rest, follow, press, ready, shown_pair, sign_in
from tests.processes.server import PASSWORD
from tests.services import eventually
from tests.stewardship.examples import RULES

FIRMS = "id,name,street,city,phone\n" + "".join(
    f"{n}{side},Firm {n},{n} Mill Lane,Town {n},0190449{n:03d}{at}\n" for n in range(70) for at, side in enumerate("ab")
)
SHOPS = "".join(f"{key}{n},{key} shop,{n} Arcade,Ely {n},0135349600{n}\n" for n in range(5) for key in "wxy")
ANSWERS = re.compile("/answer/")
TWICE = """() => {
  for (const key of "yn") document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  return document.querySelector("[data-task]").dataset.task;
}"""


@pytest.fixture(scope="module")
def api(shared_site):
    api = loaded_campaign(shared_site, FIRMS + SHOPS, RULES, first="steward")["admin"]
    api.run()
    return api


@pytest.fixture
def page(site, api, open_page):
    """A steward's screen. While `page.held` is a list, answers are put there and do not reach the server."""
    page = sign_in(open_page(), "first")
    page.held = None
    page.route(ANSWERS, lambda route: route.continue_() if page.held is None else page.held.append(route))
    page.goto(f"{api.pages}review/?q=firm")
    ready(page.locator("[data-task]"))
    return at_rest(page)


def task_of(page):
    return page.locator("[data-task]").get_attribute("data-task")


def ahead(page, key):
    """Press a key, and wait only until the next card takes an answer. Gives the left key of the pair answered."""
    (left, _), task = shown_pair(page), task_of(page)
    page.keyboard.press(key)
    expect(page.locator(f'[data-task="{task}"], #card[data-unseen]')).to_have_count(0)
    return left.split()[1]


def let_through(page):
    held, page.held = page.held, None
    for route in held:
        route.continue_()


def verdicts(api, *keys):
    """The decisions on the pairs with these left keys, in the order made."""
    made = api.get("/decisions?limit=1000")["items"]
    return [(one["left"]["key"], one["verdict"] or "") for one in made if one["left"]["key"] in keys]


def test_the_next_pair_shows_before_the_answer_is_saved_and_answers_arrive_in_order(page, api):
    page.held = []
    first = ahead(page, "y")
    second = shown_pair(page)[0].split()[1]
    expect(page.locator("#sending")).to_have_text("Saving…")
    page.keyboard.press("n")
    page.keyboard.press("z")
    expect(page.locator("#card[data-answered]")).to_be_visible()
    assert [route.request.url.partition("?")[2] for route in page.held] == ["q=firm"]
    assert verdicts(api, first, second) == []
    let_through(page)
    assert shown_pair(at_rest(page))[0] == f"erp {second}"
    expect(page.locator("#sending")).to_have_text("Saved")
    assert verdicts(api, first, second) == [(first, "match"), (second, "distinct"), (second, "")]


def test_a_second_press_and_a_held_key_answer_nothing_unseen(page, api):
    before, first = len(api.get("/decisions?limit=1000")["items"]), task_of(page)
    second = page.evaluate(TWICE)
    assert second != first
    assert task_of(at_rest(page)) == second
    page.keyboard.down("u")
    third = task_of(at_rest(page))
    page.keyboard.down("u")
    assert task_of(at_rest(page)) == third != second
    assert [one["verdict"] for one in api.get("/decisions?limit=1000")["items"][before:]] == ["match", "unsure"]


def test_a_clicked_button_is_not_repeated_and_a_typed_comment_goes_with_the_answer(page, api):
    first = task_of(page)
    page.keyboard.press("c")
    page.keyboard.type("added\n")
    expect(page.locator("#remarks")).to_contain_text("added")
    page.keyboard.press("c")
    page.keyboard.type("only typed")
    page.locator("#same").click()
    second = task_of(at_rest(page))
    for key in ("Enter", "Space"):
        page.keyboard.press(key)
    assert task_of(at_rest(page)) == second != first
    assert [one["text"] for one in api.get(f"/tasks/{first}")["comments"]] == ["added", "only typed"]


def test_a_refusal_brings_its_pair_back_into_view_and_then_the_one_that_it_displaced(page, api):
    page.set_viewport_size({"width": 640, "height": 300})
    page.held, pair = [], shown_pair(page)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    task, key = task_of(page), ahead(page, "y")
    displaced = shown_pair(page)
    expect(page.locator("#reply tbody tr").first).to_be_in_viewport(ratio=1)
    sent = {"left": {"key": key}, "right": {"key": pair[1].split()[1]}, "verdict": "distinct"}
    assert api("/decisions", {"pairs": [sent]})[0] == 201
    eventually(lambda: api.get(f"/tasks/{task}")["state"] == "resolved")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    let_through(page)
    refusal = page.get_by_role("alert").filter(has_text="admin has already answered “Different”")
    expect(refusal).to_be_in_viewport(ratio=1)
    assert shown_pair(page) == pair
    expect(page.locator("#sending")).not_to_have_text("Saved")
    answer(page, "Enter")
    assert shown_pair(page) == displaced


def test_answers_outlast_a_failed_network_an_ended_session_and_a_closed_tab(page, api):
    page.held = []
    offline = ahead(page, "y")
    page.held.pop().abort()
    expect(page.get_by_role("alert")).to_contain_text("The server did not answer")
    expect(page.locator("#sending")).to_have_text("Not saved yet: 1")
    let_through(page)
    expect(page.locator("#sending")).to_have_text("Saved")

    at_rest(page).context.clear_cookies(name="sessionid")
    signed_out = ahead(page, "n")
    follow(page, "Sign in again")
    page.get_by_label("Username").fill("first")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")
    expect(page.locator("#sending")).to_have_text("Saved")
    assert page.url.endswith("/review/?q=firm")

    at_rest(page).held = []
    closed = ahead(page, "u")
    page.held.pop().abort()
    expect(page.locator("#sending")).to_have_text("Not saved yet: 1")
    with page.expect_event("dialog") as warned:
        page.evaluate("() => { setTimeout(() => location.assign('/')) }")
    warned.value.accept()
    page.wait_for_url("**/", wait_until="load")
    page.held = None
    page.goto(f"{api.pages}review/")
    expect(page.locator("#sending")).to_have_text("Saved")
    expected = [(offline, "match"), (signed_out, "distinct"), (closed, "unsure")]
    assert verdicts(api, offline, signed_out, closed) == expected
    page.console_errors.clear()


def test_signing_out_asks_about_unsent_answers_and_leaves_none_in_the_browser(page):
    page.held, asked = [], []
    page.locator("#comment").fill("about a record")
    page.locator("#comment").blur()
    ahead(page, "y")
    page.once("dialog", lambda dialog: asked.append(dialog.message) or dialog.dismiss())
    page.get_by_role("button", name="Sign out").click()
    assert "may not be saved yet: 1." in asked[0]
    assert "about a record" in page.evaluate("JSON.stringify(localStorage)")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("Username")).to_be_visible()
    assert page.evaluate("localStorage.length") == 0
    page.console_errors.clear()


def test_what_only_a_reload_can_mend_says_so_and_keeps_the_pair(page):
    page.held, pair = [], shown_pair(page)
    ahead(page, "y")
    page.held.pop().fulfill(status=403)
    expect(page.get_by_role("alert")).to_have_text(
        f"Not saved: Same: {' and '.join(pair)} (error 403). Reload the page"
    )
    assert shown_pair(page) == pair
    page.route("**/comment/", lambda route: route.fulfill(status=403))
    page.keyboard.press("c")
    page.keyboard.type("late\n")
    expect(page.locator("#unreachable")).to_contain_text("reload it")
    expect(page.locator("#comment")).to_have_value("late")
    page.console_errors.clear()


def test_a_group_is_split_by_the_keys_after_a_click_merged_the_one_before(page, api):
    page.goto(f"{api.pages}review/groups/")
    ready(page.locator("#same"))
    at_rest(page).locator("#same").click()
    keys = [text.split()[-1] for text in at_rest(page).locator("th.record").all_inner_texts()]
    page.keyboard.press("3")
    answer(page, "Enter")
    assert sorted(verdict for _, verdict in verdicts(api, *keys)) == ["distinct", "distinct", "match"]


def test_the_screen_works_without_script(site, api, browser):
    with browser.new_context(base_url=site.url, java_script_enabled=False) as window:
        page = sign_in(window.new_page(), "first")
        page.goto(f"{api.pages}review/?q=firm")
        task, key = task_of(page), page.locator("th.record").first.inner_text().split()[1]
        page.locator("#comment").fill("by post")
        page.locator("#different").click()
        expect(page.locator(f'[data-task="{task}"]')).to_have_count(0)
        assert page.url.endswith("/review/?q=firm")
        page.locator("#undo").click()
        expect(page.locator(f'[data-task="{task}"]')).to_be_visible()
        expect(page.locator("#remarks")).to_contain_text("by post")
    assert verdicts(api, key)[-2:] == [(key, "distinct"), (key, "")]
