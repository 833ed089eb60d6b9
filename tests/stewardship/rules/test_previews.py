import pytest

from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.rules.forms import draft_yaml, edit, press, save
from tests.stewardship.scene import text

BY_CITY = "blocking: {passes: [{name: city, key: city}, {name: phone, key: phone}]}\n"


def ask(scene, question, **asked):
    return text(scene.owner.get(scene.url("rules-answer", question), asked))


def test_each_column_has_its_fill_rate_and_its_frequent_values(matched):
    answer = ask(matched, "columns")
    assert "city 100% filled · 4 distinct Hull 2 Leeds 2 York 2" in answer
    assert "note not a field 14% filled · 1 distinct" in answer


def test_one_click_makes_a_value_a_placeholder_of_its_field(matched):
    assert "city hull" in ask(matched, "value", value="HULL")
    press(matched, "fields", "placeholder", "city", "Hull")
    assert "add: [Hull]" in draft_yaml(matched)
    assert "hull city placeholder" in ask(matched, "value", value="HULL")
    assert b"<s>Hull</s>" in matched.owner.get(matched.url("rules-answer", "columns")).content


def test_a_typed_value_is_shown_as_each_field_would_clean_it(matched):
    assert "name muller and sohne legal form: gmbh" in ask(matched, "value", value="Müller & Söhne G.m.b.H.")


def test_a_fields_own_cleaning_shows_what_it_changes(matched):
    assert "Under a field's More" in ask(matched, "cleaning")
    press(matched, "fields", "add", "fields-0-clean_up")
    press(matched, "fields", "add", "fields-1-word_lists")
    typed = {
        "fields-0-clean_up-0-pattern": " Foods$",
        "fields-1-word_lists-0-name": "street_words",
        "fields-1-word_lists-0-add": "harbour, dock",
        "fields-2-lookup": "hull => Kingston",
        "fields-2-keep_only": "kingston\nyork",
    }
    edit(matched, "fields", typed)
    answer = ask(matched, "cleaning")
    assert "name Clean-up changes 2 of 7 values Tilney Foods → Tilney 2" in answer
    assert "street Synonyms and word lists changes 2 of 7 values 9 Dock Road → 9 harbour rd 2" in answer
    assert "city Lookup changes 2 of 7 values Hull → Kingston 2" in answer
    assert "city Filter keeps out 3 of 7 records Leeds 2 Bath 1" in answer
    assert "city bath keeps its record out" in ask(matched, "value", value="Bath")
    assert "city kingston phone" in ask(matched, "value", value="Hull")


def test_one_click_keeps_records_out_by_a_column_that_is_no_field(matched):
    press(matched, "fields", "keep_out", "note", "prefers post")
    assert "distinct A filter on note keeps erp 2 out of matching." in ask(matched, "pair", one="1", other="2")
    save(matched)
    matched.run()
    assert matched.groups() == []
    assert len(set(matched.ids().values())) == 7


def test_a_click_filters_the_value_as_shown_even_where_a_field_rewrites_it(matched):
    edit(matched, "fields", {"fields-2-lookup": "Hull => Kingston"})
    press(matched, "fields", "keep_out", "city", "Hull")
    assert "city 2 Filter keeps out 2 of 7 records Hull 2" in ask(matched, "cleaning")


def test_a_placeholder_that_keeps_a_record_out_is_named(matched):
    edit(matched, "fields", {"fields-2-on_placeholder": "exclude_record", "fields-2-placeholders-add": "Bath"})
    assert "A placeholder in city keeps erp 7 out of matching." in ask(matched, "pair", one="1", other="7")


def test_a_pass_has_its_pairs_blocks_and_records_without_a_key(scene):
    scene.matched(rules=RULES + BY_CITY)
    answer = ask(scene, "passes")
    assert "city 3 pairs 0 records have no key. In run 1, 0 matches were found only by this pass. hull 2" in answer
    assert "phone 2 pairs 1 record has no key" in answer
    edit(scene, "blocking", {"blocking-passes-0-key-0-field": "street.number"})
    assert "city 3 pairs 0 records have no key. 12 2" in ask(scene, "passes")


def test_a_gap_in_another_step_does_not_silence_an_answer(matched):
    press(matched, "matching", "add", "rules")
    assert "all 21 pairs are compared" in ask(matched, "passes")
    assert "once the step “Matching rules” is complete" in ask(matched, "pair", one="1", other="2")


@pytest.mark.parametrize(
    ("more", "pair", "expected"),
    [
        ("", ("erp 6", "5"), "review The score is between the two thresholds. erp 6 erp 5 Part name ≠ Oakes Joinery"),
        ("", ("1", "2"), "The rules give it 100% , by “four fields”"),
        (BY_CITY, ("3", "7"), "never scores it. city : the keys are “york” and “bath”. phone : no key for erp 3."),
        ("blocking: {passes: [{name: n, method: nearest, key: name, neighbours: 1}]}", ("1", "7"), "other's 1 nearest"),
        ("blocking: {passes: [{name: n, method: nearest, key: name, neighbours: 1}]}", ("5", "6"), "between the two"),
        ("blocking: {passes: [{name: w, method: window, key: name, window: 1}]}", ("1", "7"), "more than 1 places"),
        ("blocking: {express_key: street}", ("5", "6"), "They share the express key"),
        ("vetoes: [{field: name}]", ("5", "6"), "The veto on name holds them apart"),
        ("vetoes: [{field: street, method: knowledge}]", ("1", "3"), "The veto on street holds them apart"),
        ("", ("1", "99"), "No record has the key “99”"),
        ("", ("", ""), "This is an example"),
    ],
)
def test_any_two_records_are_explained(scene, more, pair, expected):
    scene.load()
    scene.use(RULES + more)
    assert expected in ask(scene, "pair", one=pair[0], other=pair[1])


def test_a_label_that_holds_two_records_apart_is_named(matched):
    matched.decide("5", "6", "distinct")
    assert "distinct Stewards have answered that erp 5 ≠ erp 6" in ask(matched, "pair", one="5", other="6")


def test_the_sample_group_follows_the_survivorship_settings(matched):
    assert "name Norcross Ltd the oldest" in ask(matched, "group")
    edit(matched, "survivorship", {"survivorship-record": ["most_complete"]})
    assert "name NORCROSS LIMITED the most complete" in ask(matched, "group")


def test_moving_a_threshold_shows_how_many_pairs_it_takes(matched):
    assert "about 1 pairs would merge and 2 would go" in ask(matched, "bands")
    edit(matched, "scoring", {"thresholds-merge": "0.75"})
    assert "about 3 pairs would merge and 0 would go" in ask(matched, "bands")


def test_the_summary_warns_of_no_blocking_big_blocks_and_lenient_blanks(scene):
    scene.load(SUPPLIERS + "8,Selby Motors,2 Kirkgate,York,,\n")
    scene.use(RULES.replace("{field: phone}", "{field: phone, missing: match_missing}"))
    answer = ask(scene, "warnings")
    assert "no blocking pass, so all 28 pairs" in answer
    assert "A blank 'phone' matches another blank" in answer
    scene.use(RULES + "blocking: {passes: [{name: city, key: city, max_block: 2}]}")
    assert "3 records share the key 'york'" in ask(scene, "warnings")
