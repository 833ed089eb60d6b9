from playwright.sync_api import expect

from tests.processes.caller import loaded_campaign
from tests.processes.pages import answer, follow, press, shown_pair, sign_in, tab
from tests.stewardship.examples import RULES

PAIRS = "id,name,street,city,phone\n" + "".join(
    f"{n}{side},Firm {n},{n} Long Road,{'Leeds' if n % 2 else 'York'},{phone}\n"
    for n in range(10)
    for side, phone in (("a", ""), ("b", f"0113 496 012{n}"))
)


def test_a_filter_is_saved_as_a_queue_and_a_teammate_works_it_to_its_end(site, open_page):
    api = loaded_campaign(site, PAIRS, RULES, queuer="steward")["admin"]
    api.run()
    admin, steward = sign_in(open_page()), sign_in(open_page(), "queuer")
    admin.goto(f"{api.pages}queues/")
    admin.get_by_label("Column").select_option("city")
    admin.get_by_label("Value").fill("leeds")
    press(admin, "Count them")
    expect(admin.get_by_role("heading", name="5 pairs")).to_be_visible()
    admin.get_by_label("Name").fill("Leeds office")
    press(admin, "Save as a queue")

    steward.goto(api.pages)
    tab(steward, "Review")
    follow(steward, "Filters and saved queues")
    follow(steward, "Work from it")
    seen = []
    for left in range(5, 0, -1):
        expect(steward.locator("#left")).to_have_text(str(left))
        seen.append(shown_pair(steward)[0])
        answer(steward, "y")
    expect(steward.get_by_text("Nothing that passes this filter is left")).to_be_visible()
    assert sorted(seen) == [f"erp {n}a" for n in (1, 3, 5, 7, 9)]

    press(admin, "Delete")
    assert len(api.get("/queues")["items"]) == 1
    admin.once("dialog", lambda question: question.accept())
    press(admin, "Delete")
    expect(admin.get_by_role("heading", name="Leeds office")).to_have_count(0)
