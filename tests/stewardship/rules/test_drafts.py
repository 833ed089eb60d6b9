import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import matching
from matching.rules.ruleset import RuleSet
from matching.rules.schema import shapes
from stewardship.rules.form_layout import STEPS
from stewardship.rules.models import Draft
from tests.stewardship.examples import RULES
from tests.stewardship.rules.forms import draft_yaml, edit, opened, press, save, send, token
from tests.stewardship.scene import text

EVERYTHING = """
mode: link
columns: {source: note, created: note, updated: note}
formats: {date_order: mdy, decimal_mark: comma}
sources: [{name: erp, rename: {Other name: note}, formats: {date_order: dmy}}]
placeholders: {add: ["007", "a, b"], remove: [NA]}
fields:
  - {name: firm, columns: [name, note], type: company_name, synonyms: {intl: international}, on_placeholder: ignore,
     placeholders: {add: [walk-in], remove: [test]}}
  - {name: mail, columns: note, type: email}
  - {name: city, clean_up: [{pattern: " - ", replace_with: " "}, {pattern: '^\\d+'}], lookup: {LDS: Leeds, "0": ""},
     word_lists: [{name: countries, add: ["de, brd", "at, oe"]}], keep_out: [(blank), x*], keep_only: "*"}
blocking:
  passes:
    - {name: one, key: [{field: firm, take: prefix, length: 3}, mail.domain], max_block: 9, window: 4}
    - {name: two, method: suffix, key: city, min_suffix: 3}
    - {name: three, method: nearest, key: [firm], neighbours: 2}
  express_key: [mail]
  merge_copies: false
  max_pairs: 1000000
rules:
  - name: nested
    kind: conditions
    require: any
    score: 0.97
    min_evidence: 0.2907
    compare: [{field: mail, ignore_dots: true}]
    groups: [{compare: [{field: firm, method: levenshtein, max_distance: 0, swaps: true}],
              groups: [{require: any, compare: [{field: city, min_similarity: 0.5, missing: match_any}]}]}]
  - {name: mean, compare: [{field: firm.legal_form, weight: 0.5}]}
vetoes: [{field: firm.numerals}]
thresholds: {merge: 0.9, review: 0, floor: 0}
grouping: {support: 0}
survivorship:
  record: [most_trusted_source, most_complete]
  source_ranking: [shop, erp]
  values: [{columns: [street, city], strategies: [longest, oldest]}]
scenarios:
  - {name: all, output: kept, band: merge, rules: [nested, label], min_score: 0, max_score: 1, matched_fields: firm,
     min_size: 2, max_size: 5}
outputs: [{name: kept, rows: survivors, columns: [confidence, group_id]}, {name: unique, columns: []}]
"""
FORM_STEPS = [name for name, step in STEPS.items() if step.settings]


def latest(scene):
    return scene.campaign.latest_rule_set()


def test_every_setting_is_in_a_step():
    shown = [name for step in STEPS.values() for name in step.settings]
    assert sorted(shown) == sorted(shape.name for shape in shapes(RuleSet) if not shape.hidden)


def test_sending_every_form_back_unchanged_changes_nothing(scene):
    scene.load()
    scene.use(EVERYTHING)
    for step in FORM_STEPS:
        edit(scene, step, {})
        assert not Draft.objects.exists(), (step, draft_yaml(scene))


def test_a_source_can_be_said_to_repeat(matched):
    matched.load("id,name\n1,Acme\n", "crm")
    edit(matched, "fields", {"mode": "link", "repeating_sources": "crm"})
    assert matching.parse_rules(draft_yaml(matched)).repeating_sources == ["crm"]


def test_an_edit_goes_to_a_draft_that_runs_do_not_use(matched):
    edit(matched, "scoring", {"thresholds-merge": "0.75"})
    assert matching.parse_rules(draft_yaml(matched)).thresholds.merge == 0.75
    matched.run()
    assert matched.groups() == ["1+2"]
    save(matched)
    matched.run()
    assert matched.groups() == ["1+2", "3+4", "5+6"]


@pytest.mark.parametrize(
    ("typed", "share", "shown"),
    [(typed, 0.95, "95%") for typed in ("95%", " 95 % ", "95", "0.95", "0,95", ".95")]
    + [("99,99%", 0.9999, "99.99%"), ("1", 1, "100%"), ("100", 1, "100%")],
)
def test_a_threshold_is_taken_as_a_percentage_or_a_share(matched, typed, share, shown):
    edit(matched, "scoring", {"thresholds-merge": typed, "thresholds-floor": "1%"})
    thresholds = matching.parse_rules(draft_yaml(matched)).thresholds
    assert (thresholds.merge, thresholds.floor) == (share, 0.01)
    assert opened(matched, "scoring")["thresholds-merge"] == [shown]


def test_lines_that_cannot_be_read_stay_as_they_were_typed(matched):
    matched.load("id,Firma\n1,Acme\n", "crm", **{"column-1": "name"})
    typed = {"fields-0-synonyms": "a => b\nc, d", "sources-0-rename": "Firma name"}
    edit(matched, "fields", typed)
    assert {name: opened(matched, "fields")[name][0] for name in typed} == typed
    assert "Firma not a field" in text(matched.owner.get(matched.url("rules-answer", "columns")))


def test_a_lookup_can_be_pasted_from_a_spreadsheet(matched):
    edit(matched, "fields", {"fields-2-lookup": "LDS\tLeeds\r\nHUL\tHull\r\n"})
    assert matching.parse_rules(draft_yaml(matched)).fields[2].lookup == {"LDS": "Leeds", "HUL": "Hull"}


def test_a_draft_can_be_discarded(matched):
    edit(matched, "scoring", {"thresholds-merge": "0.75"})
    matched.owner.post(matched.url("rules-discard"), {"token": token(matched)})
    assert opened(matched, "scoring")["thresholds-merge"] == ["90%"]


@pytest.mark.parametrize(
    ("step", "changes", "message"),
    [
        ("scoring", {"thresholds-review": "0.95"}, "The review threshold (0.95) must be below the merge threshold"),
        ("scoring", {"thresholds-merge": "high"}, "from 0% to 100%, such as 95% or 0.95, not 'high'"),
        ("scoring", {"thresholds-merge": "150"}, "from 0% to 100%, such as 95% or 0.95, not '150'"),
        ("scoring", {"thresholds-merge": "0%"}, "This should be greater than 0"),
        ("fields", {"fields-0-synonyms": "a => b\n\nintl = international"}, "Line 3, 'intl = international', cannot"),
        ("fields", {"fields-0-synonyms": "a => b => c"}, "Line 1, 'a => b => c', cannot be read"),
        ("fields", {"fields-2-lookup": "=> DE"}, "Line 1, '=> DE', cannot be read"),
        ("fields", {"fields-2-lookup": "D => DE\nD => DK"}, "Line 2 gives 'D' a second meaning"),
        ("fields", {"fields-2-lookup": "D => DE\nd => DK"}, "'d' has two meanings"),
        ("fields", {"action": "add", "target": "fields-0-word_lists"}, "This is required"),
        ("fields", {"fields-0-columns": ["gone"]}, "The column 'gone' is not one of"),
        ("matching", {"rules-0-compare-0-method": "date_distance"}, "date_distance compares a whole field of type"),
        ("matching", {"action": "add", "target": "vetoes"}, "This is required"),
        ("fields", {"action": "remove", "target": "fields-3"}, "The field 'phone' is not one of"),
    ],
)
def test_an_incomplete_draft_shows_what_it_lacks_and_cannot_become_a_version(matched, step, changes, message):
    before = latest(matched)
    edit(matched, step, changes)
    assert message in text(save(matched))
    assert any(message in text(matched.owner.get(matched.url("rules-step", name))) for name in FORM_STEPS)
    assert latest(matched) == before


def test_a_lack_is_named_in_the_forms_words_and_links_to_its_input(matched):
    press(matched, "matching", "add", "rules-0-compare")
    response = matched.owner.get(matched.url("rules-summary"))
    assert "Rule “four fields” › Comparison 5 › Field : This is required" in text(response)
    assert "/rules/matching/#rules-0-compare-4-field" in response.content.decode()


def test_items_move_and_go(matched):
    press(matched, "matching", "up", "rules-0-compare-1")
    press(matched, "matching", "remove", "rules-0-compare-2")
    assert [one.field for one in matching.parse_rules(draft_yaml(matched)).rules[0].compare] == [
        "street",
        "name",
        "phone",
    ]


def test_renaming_a_field_keeps_its_column_and_its_uses(scene):
    scene.matched(rules=RULES + "vetoes: [{field: name.numerals}]")
    edit(scene, "fields", {"fields-0-name": "firm"})
    rules = matching.parse_rules(draft_yaml(scene))
    assert (rules.fields[0].columns, rules.rules[0].compare[0].field, rules.vetoes[0].field) == (
        ["name"],
        "firm",
        "firm.numerals",
    )


def test_settings_that_a_change_makes_meaningless_are_dropped(matched):
    edit(matched, "matching", {"rules-0-compare-0-method": "levenshtein", "rules-0-compare-0-max_distance": "2"})
    assert "max_distance: 2" in draft_yaml(matched)
    edit(matched, "matching", {"rules-0-compare-0-method": "qgram"})
    assert matching.parse_rules(draft_yaml(matched)).rules[0].compare[0].max_distance is None


def test_a_version_has_its_author_and_a_readable_difference(matched):
    edit(matched, "matching", {"rules-0-compare-3-weight": "2.5", "rules-0-compare-3-missing": "ignore"})
    press(matched, "matching", "remove", "rules-0-compare-2")
    save(matched, "Phones count more")
    page = text(matched.owner.get(matched.url("rules-versions")))
    assert "by owner: Phones count more" in page
    assert "Rule “four fields” › Comparison “phone” › Weight 1 → 2.5" in page
    assert "A blank Matches nothing → Is left out of the score" in page
    assert "removed Rule “four fields” › Comparison “city”" in page


@pytest.mark.services
def test_restoring_makes_a_new_version_that_says_what_the_old_one_did(matched):
    old = latest(matched)
    edit(matched, "scoring", {"thresholds-merge": "0.8"})
    save(matched)
    matched.owner.post(matched.url("version-restore", old.number), {"token": token(matched)})
    assert (latest(matched).number, latest(matched).yaml) == (old.number + 2, old.yaml)


@pytest.mark.services
def test_an_edit_made_on_an_outdated_page_is_refused_and_says_who_was_faster(matched):
    matched.campaign.members.filter(user=matched.teammate.user).update(role="owner")
    outdated = opened(matched, "scoring")
    edit(matched, "scoring", {"thresholds-merge": "0.8"}, matched.teammate)
    assert "changed by teammate" in text(send(matched, "scoring", outdated, {"thresholds-review": "0.5"}))
    for route in ("rules-save", "rules-discard"):
        assert "changed by teammate" in text(
            matched.owner.post(matched.url(route), {"token": outdated["token"]}, follow=True)
        )
    response = matched.owner.post(matched.url("rules-yaml"), {"token": outdated["token"], "yaml": RULES})
    assert "changed by teammate" in text(response)
    assert "merge: 0.8, review: 0.7" in draft_yaml(matched)


def test_a_source_loaded_during_a_draft_keeps_its_column_names(matched):
    edit(matched, "scoring", {"thresholds-merge": "0.8"})
    matched.load("id,Firma\n1,Acme\n", "crm", **{"column-1": "name"})
    save(matched)
    assert (latest(matched).rules.thresholds.merge, latest(matched).rules.source("crm").rename) == (
        0.8,
        {"Firma": "name"},
    )


def test_yaml_round_trips_through_import_and_download(matched):
    upload = SimpleUploadedFile("mine.yaml", EVERYTHING.encode())
    matched.owner.post(matched.url("rules-yaml"), {"token": token(matched), "file": upload})
    save(matched)
    downloaded = matched.owner.get(matched.url("version-download", latest(matched).number)).content.decode()
    assert matching.parse_rules(downloaded) == matching.parse_rules(EVERYTHING).with_key("id")
    matched.owner.post(matched.url("rules-yaml"), {"token": token(matched), "yaml": downloaded})
    assert not Draft.objects.exists()


def test_wrong_yaml_is_explained_by_line_and_stays_in_the_box(matched):
    wrong = RULES.replace("type: street", "type: stret")
    response = matched.owner.post(matched.url("rules-yaml"), {"token": token(matched), "yaml": wrong})
    assert "line 2: fields[2].type: 'stret' is not one of" in text(response)
    assert "type: stret" in text(response)
    assert not Draft.objects.exists()


def test_a_ready_made_rule_set_shows_which_columns_it_still_needs(matched):
    response = matched.owner.post(
        matched.url("rules-yaml"), {"token": token(matched), "starter": "companies"}, follow=True
    )
    assert "The column 'postcode' is not one of" in text(response)


def test_the_editor_opens_before_there_is_any_file(scene):
    for step in FORM_STEPS:
        assert edit(scene, step, {}).status_code == 200
    assert "Rules : This is required" in text(scene.owner.get(scene.url("rules-summary")))
    assert "Once a file is loaded" in text(scene.owner.get(scene.url("rules-answer", "columns")))


def test_an_open_draft_takes_in_a_new_sources_columns_and_can_then_change_them(matched):
    edit(matched, "scoring", {"thresholds-merge": "0.8"})
    matched.load("id,Firma\n1,Acme\n", "crm", **{"column-1": "name"})
    assert "Firma: name" in draft_yaml(matched)
    edit(matched, "fields", {"sources-0-rename": "Firma => city"})
    assert "Firma: city" in draft_yaml(matched)


def test_starters_imports_and_restores_keep_the_sources_column_names(matched):
    old = latest(matched)
    matched.load("id,Firma,street,city,phone\n1,Acme,a,b,c\n", **{"column-1": "name"})
    for sent in ({"starter": "people"}, {"file": SimpleUploadedFile("mine.yaml", RULES.encode())}):
        matched.owner.post(matched.url("rules-yaml"), {"token": token(matched)} | sent)
        assert "Firma: name" in draft_yaml(matched)
    matched.owner.post(matched.url("version-restore", old.number), {"token": token(matched)})
    assert matched.run().published_at
