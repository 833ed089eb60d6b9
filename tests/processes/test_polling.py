from playwright.sync_api import expect

POLLING = """(main) => {
  main.innerHTML = '<div hx-get="/healthz" hx-trigger="every 20ms" hx-swap="outerHTML"><button>Cancel</button></div>';
  window.seen = { polls: 0, clicks: 0 };
  main.addEventListener("htmx:beforeSwap", () => seen.polls++);
  main.querySelector("button").addEventListener("click", () => seen.clicks++);
}"""


def test_a_part_that_refreshes_itself_waits_for_the_end_of_a_click(site, open_page):
    page = open_page()
    page.goto("/sign-in/")
    main = page.get_by_role("main")
    main.evaluate(POLLING)
    page.get_by_role("button", name="Cancel").hover()
    page.mouse.down()
    main.evaluate("(main) => htmx.process(main)")
    page.wait_for_function("() => seen.polls > 0")
    page.mouse.up()
    assert page.evaluate("seen.clicks") == 1
    expect(main).to_have_text("ok")
