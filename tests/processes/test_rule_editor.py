"""A rule set built with forms alone gives in the application what its YAML gives in `match`."""

import shutil

import pytest
from playwright.sync_api import expect

import matching
from stewardship.commands.demo import made_up_suppliers
from tests.commands.terminal import manage
from tests.processes.pages import (
    create_campaign,
    download,
    follow,
    intercept_next_post,
    press,
    read,
    settled,
    sign_in,
    start_matching,
    tab,
)
from tests.services import eventually

EXPECTED = """
columns: {key: id, updated: updated_at}
fields:
  - {name: name, type: company_name}
  - {name: street, type: street}
  - {name: postcode, type: postcode}
  - {name: phone, type: phone}
  - {name: tax id, columns: vat_number, type: identifier}
blocking:
  passes:
    - {name: start of name, key: [{field: name, take: prefix, length: 5}, postcode.outward]}
    - {name: by street, method: window, key: [street]}
rules:
  - name: tax id, or name with street or phone
    kind: conditions
    require: any
    compare: [{field: tax id}]
    groups:
      - compare: [{field: name, method: jaro_winkler, min_similarity: 0.97}]
        groups: [{require: any, compare: [{field: street}, {field: phone}]}]
  - name: weighted
    compare: [{field: name, weight: 5}, {field: street, method: qgram, weight: 2, missing: ignore}]
vetoes: [{field: tax id}]
thresholds: {merge: 0.96, review: 0.75, floor: 0.01}
scenarios:
  - {name: certain, output: sure, band: merge, rules: ["tax id, or name with street or phone"]}
  - {name: the others, output: check, min_score: 0.8}
outputs: [{name: sure, rows: survivors}]
survivorship:
  record: most_complete
  fill_gaps: true
  values:
    - {columns: [street, postcode], strategies: [most_recent]}
    - {columns: name, strategies: [most_frequent, longest]}
"""


class Editor:
    def __init__(self, page):
        self.page = page

    def step(self, title):
        self.page.get_by_role("navigation", name="Steps").get_by_role("link", name=title).click()
        expect(self.page.get_by_role("heading", level=1)).to_have_text(title)
        self.page.wait_for_load_state()

    def set(self, within, **values):
        for name, value in values.items():
            control = self.page.locator(f"#{within}-{name.replace('__', '-')}")
            if control.evaluate("element => element.tagName") == "SELECT":
                control.select_option(value)
            else:
                control.fill(value)
                control.blur()
            settled(self.page)

    def add(self, to, at, **values):
        self.page.click(f"#add-{to}")
        expect(self.page.locator(f"#{to}-{at}")).to_be_visible()
        settled(self.page)
        self.set(f"{to}-{at}", **values)

    def clear(self, name):
        for left in reversed(range(self.page.locator(f"#{name} > .item").count())):
            self.page.click(f"#remove-{name}-0")
            expect(self.page.locator(f"#{name} > .item")).to_have_count(left)
            settled(self.page)


def build(editor):
    editor.clear("fields")
    for at, (column, kind) in enumerate(
        {"name": "company_name", "street": "street", "postcode": "postcode", "phone": "phone"}.items()
    ):
        editor.add("fields", at, columns=column, type=kind)
    editor.add("fields", 4, name="tax id", columns="vat_number", type="identifier")

    editor.step("Blocking")
    editor.clear("blocking-passes")
    editor.add(
        "blocking-passes", 0, name="start of name", key__0__field="name", key__0__take="prefix", key__0__length="5"
    )
    editor.add("blocking-passes-0-key", 1, field="postcode.outward")
    editor.add("blocking-passes", 1, name="by street", method="window", key__0__field="street")
    expect(editor.page.locator('[data-pass="by street"]')).to_contain_text("pairs")

    editor.step("Matching rules")
    editor.clear("rules")
    editor.clear("vetoes")
    editor.add(
        "rules",
        0,
        name="tax id, or name with street or phone",
        kind="conditions",
        require="any",
        compare__0__field="tax id",
    )
    editor.add("rules-0-groups", 0)
    editor.set("rules-0-groups-0-compare-0", field="name", method="jaro_winkler", min_similarity="0.97")
    editor.add("rules-0-groups-0-groups", 0, require="any", compare__0__field="street")
    editor.add("rules-0-groups-0-groups-0-compare", 1, field="phone")
    editor.add("rules", 1, name="weighted", compare__0__field="name", compare__0__weight="5")
    editor.add("rules-1-compare", 1, field="street", method="qgram", weight="2", missing="ignore")
    editor.add("vetoes", 0, field="tax id")
    expect(editor.page.get_by_text("The rules give it")).to_be_visible()

    editor.step("Scoring")
    editor.set("thresholds", review="0.999")
    expect(editor.page.locator("#faults-thresholds")).to_contain_text("must be below the merge threshold")
    editor.set("thresholds", review="0.75", merge="0.96")
    expect(editor.page.locator("#faults-thresholds")).to_be_empty()

    editor.step("Scenarios")
    editor.add(
        "scenarios", 0, name="certain", output="sure", band="merge", rules="tax id, or name with street or phone"
    )
    editor.add("scenarios", 1, name="the others", output="check", min_score="0.8")
    editor.add("outputs", 0, name="sure", rows="survivors")

    editor.step("Survivorship")
    editor.set("survivorship", record="most_complete")
    editor.clear("survivorship-values")
    editor.add("survivorship-values", 0, columns="street", columns__1="postcode", strategies="most_recent")
    editor.add("survivorship-values", 1, columns="name", strategies="most_frequent", strategies__1="longest")
    expect(editor.page.locator("aside")).to_contain_text("the most recently updated")
    editor.step("Summary")


@pytest.fixture
def page(site, open_page, tmp_path):
    suppliers = made_up_suppliers(120).drop("entity", "source", "id").with_row_index("id", 1)
    suppliers.write_csv(tmp_path / "suppliers.csv")
    page = sign_in(open_page())
    create_campaign(page, "Suppliers", [tmp_path / "suppliers.csv"])
    tab(page, "Rules")
    return page


def comparable(path, leaving_out=("run_at", "entity_since", "former_ids")):
    return sorted(
        [cell.removesuffix(".0") for name, cell in row.items() if name not in leaving_out] for row in read(path)
    )


def test_rules_built_with_forms_give_what_match_gives_on_their_yaml(page, tmp_path):
    build(Editor(page))
    press(page, "Save as version")
    start_matching(page)
    files = {
        f"outputs/{name}.csv": download(page, f"Exact CSV for machines: {name}.csv")
        for name in ("sure", "check", "unique")
    }
    tab(page, "Overview")
    files["crosswalk.csv"] = download(page, "Exact CSV for machines: Crosswalk")
    files["golden.csv"] = download(page, "Exact CSV for machines: Golden records")
    tab(page, "Rules")
    follow(page, "YAML")
    rules = shutil.copy(download(page, "Download"), tmp_path / "rules.yaml")

    built = matching.read_rules(rules)
    # The grouping is still the proposal's, which depends on the data.
    expected = matching.parse_rules(EXPECTED)
    proposed = {name: getattr(built.survivorship, name) for name in ("safeguards", "prefer", "dates", "checked")}
    survivorship = expected.survivorship.model_copy(update=proposed)
    assert built == expected.model_copy(update={"grouping": built.grouping, "survivorship": survivorship})
    assert manage(tmp_path, "match suppliers.csv --rules rules.yaml --out out")[0] == 0
    for name, downloaded in files.items():
        assert comparable(downloaded) == comparable(tmp_path / "out" / name) != [], name


def test_what_is_typed_just_before_a_click_or_leaving_is_kept(page):
    frequent = page.locator('[data-column="city"] button').first
    city = frequent.get_attribute("data-value")
    page.locator("#fields-0-name").fill("firm")
    frequent.click()
    expect(page.locator('[data-column="city"] s')).to_have_text(city)
    page.get_by_label("A value to try").fill(city.upper())
    expect(page.locator('[data-field="city"]')).to_contain_text("placeholder")
    page.locator("#fields-1-name").fill("address")
    follow(page, "Summary")
    for change in ("“firm” Columns: name", "“address” Columns: street", city):
        expect(page.locator(".changes")).to_contain_text(change)


def test_changes_made_while_the_server_is_slow_are_all_kept(page):
    delayed, third = [], page.locator("#fields-2-name").input_value()
    intercept_next_post(page, "**/rules/fields/", delayed.append)
    page.locator("#fields-0-type").select_option("text")
    page.locator("#fields-1-type").select_option("text")
    page.locator("#fields-2-name").fill("")
    page.locator("#fields-2-name").press_sequentially("to")
    # Playwright calls the handler only while it is itself being called.
    eventually(lambda: page.title() and delayed)
    delayed[0].continue_()
    settled(page)
    page.keyboard.type("wn")
    follow(page, "Summary")
    for change in ("Company name → Text", "Street address → Text", f"{third} → town"):
        expect(page.locator(".changes")).to_contain_text(change)


def test_a_clean_up_and_a_filter_are_checked_and_previewed_as_they_are_typed(page):
    editor = Editor(page)
    page.click("#more-fields-0 > summary")
    editor.add("fields-0-clean_up", 0, pattern="(?i) (ltd")
    expect(page.locator("#faults-fields-0-clean_up-0-pattern")).to_contain_text("unclosed group")
    editor.set("fields-0", lookup="DEU DE")
    expect(page.locator("#faults-fields-0-lookup")).to_contain_text("cannot be read")
    editor.set("fields-0", clean_up__0__pattern="(?i) ltd$", lookup="", keep_out="a*")
    editor.add("fields-0-word_lists", 0, name="legal_forms", add="ltd, cyf")
    expect(page.locator("#cleaning")).to_contain_text("Synonyms and word lists")
    expect(page.locator("#cleaning")).to_contain_text("Ltd →")
    page.get_by_text("Keep records out by city").click()
    page.locator('[data-column="city"] [data-action="keep_out"]').first.click()
    expect(page.locator("#cleaning")).to_contain_text("city Filter")
