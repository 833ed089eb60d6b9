"""Every page that links lead to, on a phone and at 200% zoom."""

import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.processes.caller import loaded_campaign
from tests.processes.pages import follow, press, sign_in
from tests.stewardship.examples import RULES, SUPPLIERS

PHONE, ZOOMED, DESK = ({"width": width, "height": height} for width, height in ((390, 844), (640, 360), (1440, 900)))
SHOPS = "".join(f"{key},{key} shop,1 Arcade,Ely,01353 496000,\n" for key in "abcd")
SEVEN = "".join(
    f"s{n},Northumberland Instrumentation Ltd,14 Featherstonehaugh Road,Wolverhampton,01902 496000,"
    f"accounts{n}@northumberland.example\n"
    for n in range(7)
)
_FAULTS = """() => {
  const width = document.documentElement.clientWidth;
  const faults = [];
  if (document.documentElement.scrollWidth > width) {
    const isHeld = (one) => one && (getComputedStyle(one).overflowX !== "visible" || isHeld(one.parentElement));
    const wide = [...document.querySelectorAll("*")].filter((one) => one.getBoundingClientRect().right > width + 1);
    faults.push(`scrolls sideways: ${wide.find((one) => !isHeld(one.parentElement))?.outerHTML.slice(0, 150)}`);
  }
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (const range = new Range(); texts.nextNode(); ) {
    for (const word of texts.currentNode.data.matchAll(/(?<=^|\\s)\\p{L}{2,17}(?=\\s|$)/gu)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) faults.push(`breaks ${word[0]}`);
    }
  }
  return [...new Set(faults)];
}"""
_LINKS = "links => links.filter((link) => !link.download && link.origin === location.origin).map((link) => link.href)"


def faults_at(page, *sizes):
    page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    found = []
    for size in sizes:
        page.set_viewport_size(size)
        found += [f"{urlsplit(page.url).path} at {size['width']} px {fault}" for fault in page.evaluate(_FAULTS)]
    return found


def test_no_page_scrolls_sideways_or_breaks_words(site, open_page, tmp_path):
    api = loaded_campaign(site, SUPPLIERS + SHOPS + SEVEN, RULES)["admin"]
    api.run()
    assert api("/decisions", {"pairs": [{"left": {"key": "3"}, "right": {"key": "4"}, "verdict": "match"}]})[0] == 201
    assert len(api.groups()) == 3
    page = open_page()
    page.goto("/sign-in/")
    found = faults_at(page, PHONE, ZOOMED)

    seven = f"{api.pages}entities/{api.get('/entities?q=Northumberland')['items'][0]['id']}/"
    sign_in(page).goto(seven)
    found += faults_at(page, DESK)
    expect(page.locator("th.record:not(.golden)")).to_have_count(7)
    assert page.locator(".scroll").evaluate_all("all => all.every((one) => one.scrollWidth <= one.clientWidth)")

    waiting, kinds = [site.url + seven, site.url + api.pages, f"{site.url}/api/docs"], set()
    while waiting:
        address = urlsplit(waiting.pop(0))
        # One page of each kind: ids and the values of parameters are left out.
        kind = re.sub(r"/[^/]*\d[^/]*|=[^&]*", "", f"{address.path}?{address.query}")
        is_ours = address.path.startswith(api.pages) or not re.match(r"/campaigns/\d", address.path)
        if kind in kinds or not is_ours:
            continue
        kinds.add(kind)
        headers = page.request.get(address.geturl()).headers
        if "html" in headers["content-type"] and "content-disposition" not in headers:
            assert page.goto(address._replace(fragment="").geturl()).ok, address
            page.wait_for_function("() => !document.querySelector('.htmx-request')")
            found += faults_at(page, PHONE, ZOOMED)
            waiting += page.locator("a[href]").evaluate_all(_LINKS)

    (tmp_path / "crm.csv").write_text(SUPPLIERS)
    page.goto("/")
    follow(page, "New campaign")
    page.get_by_label("Files", exact=True).set_input_files(tmp_path / "crm.csv")
    press(page, "Create")
    page.get_by_role("table").first.wait_for()
    found += faults_at(page, PHONE, ZOOMED)
    assert len(kinds) > 30
    assert not found, "\n".join(found)


def test_the_check_finds_a_page_that_is_too_wide_and_a_broken_word(site, open_page):
    page = open_page()
    page.goto("/sign-in/")
    page.get_by_role("heading").evaluate("heading => Object.assign(heading.style, { width: '1em', margin: '0 9in' })")
    assert {fault.split()[4] for fault in faults_at(page, PHONE)} == {"scrolls", "breaks"}
