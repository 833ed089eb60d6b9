"""A team's day in Chromium, against real workers."""

from playwright.sync_api import expect

from tests.processes.caller import loaded_campaign
from tests.processes.pages import answer, click, follow, press, shown_pair, sign_in, tab
from tests.stewardship.examples import RULES, SUPPLIERS

SHOPS = "".join(f"{key},{key} shop,1 Arcade,Ely,01353 496000,\n" for key in "abcd")


def start(site, open_page, content=SUPPLIERS):
    api = loaded_campaign(site, content, RULES, first="steward", second="steward", checker="validator")["admin"]
    api.run()

    def enter(name, page):
        window = sign_in(open_page(), name)
        window.goto(api.pages)
        tab(window, page)
        return window

    return api, enter


def test_answers_are_validated_and_a_disagreement_goes_to_the_validator(site, open_page):
    api, enter = start(site, open_page)
    admin = enter("admin", "Team")
    follow(admin, "Way of working")
    admin.get_by_label("Every answer needs a validator").check()
    press(admin, "Save")
    first, checker = enter("first", "Review"), enter("checker", "Review")
    answer(checker, "s")
    validated = shown_pair(first)
    answer(first, "y")
    assert api.groups() == ["1+2"]
    checker.reload()
    follow(checker, "To validate")
    expect(checker.locator("#said")).to_have_text("first answered Same.")
    assert shown_pair(checker) == validated
    answer(checker, "y")
    merged = sorted(["1+2", "+".join(name.split()[1] for name in validated)])
    assert api.groups() == merged

    admin.get_by_label("Every answer needs a validator").uncheck()
    admin.get_by_label("Share of pairs for two stewards").fill("100")
    press(admin, "Save")
    first.reload()
    disputed = shown_pair(first)
    first.keyboard.press("c")
    first.keyboard.type("same yard\n")
    expect(first.locator("#comments p")).to_contain_text("same yard")
    answer(first, "y")
    second = enter("second", "Review")
    assert shown_pair(second) == disputed
    expect(second.locator("#said, #comments p")).to_have_count(0)
    answer(second, "n")
    checker.reload()
    expect(checker.locator("#said")).to_have_text(
        "The stewards disagree. first answered Same. second answered Different."
    )
    answer(checker, "n")
    assert api.groups() == merged
    assert [one["steward"] for one in api.get("/labels")["items"]] == ["checker"] * 2
    tab(checker, "Tasks")
    follow(checker, "Dashboard")
    expect(checker.get_by_text("0 of 1")).to_be_visible()


def test_a_group_is_split_and_golden_values_are_chosen_by_keyboard(site, open_page):
    api, enter = start(site, open_page, SUPPLIERS + SHOPS)
    steward = enter("first", "Review")
    follow(steward, "Groups")
    expect(steward.locator("select[name=part]")).to_have_count(4)
    keys = [text.split()[-1] for text in steward.locator("th.record").all_inner_texts()]
    # Each starts alone, and the last record's next letter is the first one's.
    steward.keyboard.press("4")
    answer(steward, "Enter")
    pair = sorted([keys[0], keys[3]])
    assert api.groups() == ["1+2", "+".join(pair)]
    assert len(api.get("/labels")["items"]) == 6

    admin = enter("admin", "Team")
    follow(admin, "Way of working")
    admin.get_by_label("name", exact=True).check()
    press(admin, "Save")
    api.run()
    steward.reload()
    follow(steward, "Golden records")
    expect(steward.get_by_role("radio", name=f"{pair[0]} shop")).to_be_checked()
    steward.keyboard.press("2")
    answer(steward, "Enter")
    api.run()
    assert api.get(f"/entities?q={pair[0]}")["items"][0]["values"]["name"] == f"{pair[1]} shop"


def test_a_wrong_merge_is_found_understood_split_and_stays_split(site, open_page):
    api, enter = start(site, open_page)
    steward = enter("first", "Entities")
    steward.get_by_role("searchbox").fill("nórcross quay")
    press(steward, "Find")
    click(steward.locator("tbody a"))
    expect(steward.get_by_text("100% with erp 1, by “four fields”")).to_be_visible()
    address = steward.url
    steward.get_by_role("link", name="erp 1").click()
    expect(steward.get_by_text("Part in the score")).to_be_visible()
    steward.go_back()
    press(steward, "Split off erp 2")
    expect(steward.get_by_text("erp 2 left for")).to_be_visible()
    api.run()
    steward.reload()
    expect(steward.locator("main .heading")).to_contain_text("1 record")
    assert (steward.url, api.groups()) == (address, [])


def test_an_admins_top_bar_fits_a_phone(site, open_page):
    page = sign_in(open_page(), "admin")
    page.goto(loaded_campaign(site, SUPPLIERS, RULES)["admin"].pages)
    page.set_viewport_size({"width": 390, "height": 700})
    bar = page.locator(".top")
    expect(bar.get_by_role("link", name="Accounts")).to_be_in_viewport(ratio=1)
    expect(bar.get_by_role("button", name="Sign out")).to_be_in_viewport(ratio=1)
    assert bar.evaluate("bar => bar.scrollWidth <= bar.clientWidth && bar.scrollHeight <= bar.clientHeight")
