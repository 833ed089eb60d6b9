"""Each main screen, in light and in dark, under axe-core's rules for WCAG 2.2 AA and its best practices."""

from axe_playwright_python.base import AXE_SCRIPT

from tests.processes.caller import loaded_campaign
from tests.processes.pages import follow, press, sign_in
from tests.stewardship.examples import RULES, SUPPLIERS

STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]
SHOPS = "".join(f"{key},{key} shop,1 Arcade,Ely,01353 496000,\n" for key in "abcd")

_RUN = """async (runOnly) => {
  const { violations } = await axe.run({ runOnly, preload: false, resultTypes: ["violations"] });
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => [id, node.html, node.failureSummary]));
}"""


def violations(page):
    """Each as its rule, the element and what to change."""
    page.wait_for_function("() => !document.querySelector('.htmx-request')")
    page.evaluate(AXE_SCRIPT)
    found = page.evaluate(_RUN, STANDARDS)
    page.emulate_media(color_scheme="dark")
    found += page.evaluate(_RUN, ["color-contrast", "link-in-text-block"])
    page.emulate_media(color_scheme="light")
    return found


def links(page, navigation):
    found = page.get_by_role("navigation", name=navigation).get_by_role("link")
    addresses = found.evaluate_all("links => links.map((link) => link.pathname)")
    assert addresses, navigation
    return addresses


def test_no_main_screen_breaks_a_rule(site, open_page, tmp_path):
    api = loaded_campaign(site, SUPPLIERS + SHOPS, RULES)["admin"]
    api.run()
    pair = {"left": {"key": "3"}, "right": {"key": "4"}, "verdict": "match"}
    assert api("/decisions", {"pairs": [pair]})[0] == 201
    assert api.groups() == ["1+2", "3+4"]
    entity, task = api.get("/entities?q=Tilney")["items"][0]["id"], api.get("/tasks")["items"][0]["id"]
    page, found = open_page(), {}

    def check(*addresses):
        for address in addresses:
            if address not in found:
                assert page.goto(address).ok, address
                found[address] = violations(page)

    check("/sign-in/")
    sign_in(page).goto(api.pages)
    check(*links(page, "Campaign"), *links(page, "Site"), "/campaigns/new/", "/api/docs")
    further = ["runs/1/", "review/groups/", f"entities/{entity}/", f"entities/{entity}/values/", f"tasks/{task}/"]
    further += ["queues/?min_score=50", "review/?source=erp"]
    further += ["dashboard/", "workflow/", "labels/exchange/", "log/", "removal/", "rules/yaml/", "rules/versions/"]
    further += ["entities/?show=blank&column=phone", "entities/?q=Tinley"]
    further += [f"patterns/{api.get('/patterns')['items'][0]['id']}/"]
    further += ["protection/", "sources/titles/"]
    check(*(api.pages + path for path in further))
    check("/webhooks/")
    page.goto(f"{api.pages}rules/")
    check(*links(page, "Steps"))

    (tmp_path / "crm.csv").write_text(SUPPLIERS)
    follow(page, "Campaigns")
    follow(page, "New campaign")
    page.get_by_label("Files", exact=True).set_input_files(tmp_path / "crm.csv")
    press(page, "Create")
    page.get_by_role("table").first.wait_for()
    found["the preview of a file"] = violations(page)

    report = [f"{screen}: {' '.join(' '.join(one).split())}" for screen, some in found.items() for one in some]
    assert not report, "\n".join(report)


def test_the_check_finds_a_missing_label_and_text_that_is_faint_only_in_the_dark(site, open_page):
    page = open_page()
    page.goto("/sign-in/")
    page.get_by_text("Username").evaluate("label => label.remove()")
    page.get_by_role("heading").evaluate("heading => heading.style.color = '#222'")
    assert [rule for rule, *_ in violations(page)] == ["label", "color-contrast"]
