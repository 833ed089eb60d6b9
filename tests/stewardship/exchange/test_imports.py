import json

import polars as pl
import pytest

import matching
from stewardship.audit.models import Entry
from stewardship.campaigns.models import Campaign
from stewardship.exchange import reading
from tests.stewardship.quality import audited
from tests.stewardship.quality.audited import check, take
from tests.stewardship.scene import RULES, SUPPLIERS, text, work

HEADER = "left_key,right_key,label\n"
ANSWERS = {("1", "7"): "unsure", ("3", "4"): "match", ("5", "6"): "distinct"}


def labels(scene):
    return {(a, b): said for a, b, said in scene.campaign.labels.values_list("left__key", "right__key", "verdict")}


def problems(response):
    return {problem.place: problem.text for problem in response.context["report"].problems}


def download(scene, **query):
    return b"".join(scene.owner.get(scene.url("export-labels"), query).streaming_content)


def start_again(scene):
    """Another campaign, with the same people."""
    members, scene.campaign = scene.campaign.members.all(), Campaign.objects.create(name="Another")
    for member in members:
        scene.campaign.members.create(user=member.user, role=member.role)
    return scene


def test_nothing_changes_until_it_is_confirmed(matched):
    assert "Import 2 labels" in text(check(matched, HEADER + "3,4,yes\n6,5,N\n1,7,\n"))
    assert not labels(matched)
    assert take(matched, HEADER + "3,4,yes\n6,5,N\n1,7,\n").blank == 1
    assert labels(matched) == {("3", "4"): "match", ("5", "6"): "distinct"}
    assert matched.groups() == ["1+2", "3+4"]
    assert matched.ask() is None
    assert Entry.objects.get(event="import").after == "2 new, 0 replaced, 0 left out"


def test_what_is_confirmed_is_what_was_checked(matched):
    token = check(matched, HEADER + "3,4,yes\n5,6,no\n").context["report"].token
    assert "Nothing was imported" in text(check(matched, HEADER + "3,4,no\n5,6,no\n", token=token))
    matched.decide("3", "4", "distinct")
    assert "Nothing was imported" in text(check(matched, HEADER + "3,4,yes\n5,6,no\n", token=token))
    assert labels(matched) == {("3", "4"): "distinct"}


def test_each_fault_is_reported_by_line_and_the_rest_is_imported(matched):
    matched.decide("5", "6", "distinct")
    lines = ["3,99,yes", "3,3,yes", "3,4,maybe", "5,6,yes", "1,2,yes", "2,7,yes", "1,7,no", "3,7,no", "7,3,yes"]
    assert problems(check(matched, HEADER + "\n".join(lines))) == {
        "line 2": "No record has the key '99'.",
        "line 3": "Both sides are the same record, erp 3.",
        "line 4": "The label 'maybe' is not match, distinct or unsure.",
        "line 5": "It contradicts a label: steward has answered “Different” for erp 5 and erp 6.",
        "line 8": "It contradicts other answers, by which erp 1 = erp 2 = erp 7.",
        "line 9": "erp 3 and erp 7 are the same on line 10, but different on line 9.",
        "line 10": "erp 7 and erp 3 are the same on line 10, but different on line 9.",
    }
    take(matched, HEADER + "\n".join(lines))
    assert labels(matched) == {("5", "6"): "distinct", ("1", "2"): "match", ("2", "7"): "match"}


@pytest.mark.services
def test_a_label_is_replaced_only_on_request_and_returns_when_the_import_is_undone(matched):
    matched.decide("5", "6", "distinct")
    assert len(take(matched, HEADER + "5,6,yes\n3,4,no", replace="on").superseded) == 1
    assert labels(matched)["5", "6"] == "match"
    action, _ = matched.owner.get(matched.url("exchange")).context["imports"][0]
    matched.owner.post(matched.url("undo", action.pk))
    assert labels(matched) == {("5", "6"): "distinct"}


def test_a_label_that_stays_rules_out_what_relied_on_replacing_it(matched):
    matched.label([("5", "6", "match")])
    matched.load(SUPPLIERS.replace("Oakes Joinery", "Oakes Joiners"))
    matched.run()
    report = take(matched, HEADER + "5,7,yes\n6,7,no\n5,6,yes\n")
    assert [problem.place for problem in report.problems] == ["line 3", "line 4"]


def test_a_firm_answer_outranks_unsure(matched):
    matched.label([("3", "4", "unsure"), ("5", "6", "distinct")])
    take(matched, HEADER + "3,4,unsure\n3,4,yes\n5,6,unsure")
    assert labels(matched) == {("3", "4"): "match", ("5", "6"): "distinct"}


@pytest.mark.parametrize("name", ["csv", "jsonl", "splink", "dedupe", "talend"])
@pytest.mark.parametrize("key", ["id", ""])
def test_an_export_imports_again_in_another_campaign_before_any_run(scene, name, key):
    data = SUPPLIERS.replace("note", "label").replace("Oakes Timber", "=Oakes").replace("Vance", "Vañce")
    scene.load(data, key=key)
    scene.label([(*keys, said) for keys, said in ANSWERS.items()])
    file = download(scene, format=name)
    assert check(scene, file).context["report"].unchanged == 3 - (name == "splink")
    start_again(scene).load(data, key=key)
    assert not take(scene, file).problems
    assert labels(scene) == {keys: said for keys, said in ANSWERS.items() if (name, said) != ("splink", "unsure")}


@pytest.mark.parametrize("name", ["csv", "splink", "dedupe", "talend"])
def test_keys_that_two_sources_share_or_a_spreadsheet_would_run_come_back(scene, name):
    for source in ("erp", "crm"):
        scene.load("id,name,source\n+44,Norcross,web\n007,Tilney,web\n", source)
    take(scene, "left_source,left_key,right_source,right_key,label\nerp,+44,crm,+44,yes\nerp,007,crm,+44,no")
    report = check(scene, download(scene, format=name)).context["report"]
    assert (report.unchanged, report.problems) == (2, [])
    assert "It could mean crm 007 or erp 007" in problems(check(scene, HEADER + "007,+44,no"))["line 2"]


@pytest.mark.parametrize("name", ["csv", "jsonl"])
def test_our_formats_round_trip_with_the_sampling_weights(scene, name):
    scene.matched(audited.SUPPLIERS, audited.RULES)
    audited.draw(scene, 80)
    audited.answer_sample(scene)
    audited.draw(scene, 150, afresh="on")
    audited.answer_sample(scene)
    file, table, estimated = download(scene, format=name), scene.export("labels"), audited.quality(scene).rows
    assert len({row["sample"] for row in table}) == 2
    start_again(scene).matched(audited.SUPPLIERS, audited.RULES)
    take(scene, file)
    assert scene.export("labels") == [row | {"rule_set": ""} for row in table]
    assert audited.quality(scene).rows == estimated


def test_a_sample_from_the_command_line_gives_estimates_if_an_owner_imports_it(scene):
    data = pl.read_csv(audited.SUPPLIERS.encode(), infer_schema=False).with_columns(system=pl.lit("legacy"))
    rules = audited.RULES + "columns: {source: system, key: id}"
    scene.matched(data.write_csv(), rules)
    drawn = matching.match({"erp": data}, matching.parse_rules(rules), sample=100).sample
    assert set(drawn["left_source"]) == {"legacy"}
    file = drawn.with_columns(label=pl.Series(map(audited.verdict, drawn["left_key"], drawn["right_key"]))).write_csv()
    assert "comes into force if an owner imports it" in text(check(scene, file, client=scene.steward))
    take(scene, file)
    assert audited.quality(scene).drawing.counts["answered"] == 100


def test_an_answer_is_to_the_values_that_were_in_the_spreadsheet(matched):
    audited.draw(matched, 400)
    row = next(row for row in audited.sheet(matched) if row["left_key"] == "5" and row["right_key"] == "6")
    matched.load(SUPPLIERS.replace("Oakes Joinery", "Oakes Timber"))
    matched.run()
    take(matched, audited.as_csv([row | {"label": "no"}], delimiter=";"))
    assert matched.campaign.labels.get().is_stale


def test_answers_to_other_values_are_held_back_unless_asked_for(matched):
    matched.decide("5", "6", "distinct")
    file = download(matched)
    start_again(matched).load(SUPPLIERS.replace("Oakes Joinery", "Someone Else"))
    assert problems(check(matched, file)) == {"line 2": "It was answered for other values than erp 6 ever had here."}
    take(matched, file, despite_changes="on")
    assert labels(matched) == {("5", "6"): "distinct"}


def test_keys_sources_and_labels_may_be_written_as_other_programs_leave_them(matched):
    file = "Left Source;Left Key;Right Key;Label\r\nERP;3.0;4.0;Yes.\r\n;5;6;ＮＯ\r\n;1;7;not sure"
    take(matched, file.encode("utf-16"))
    assert labels(matched) == ANSWERS


def test_splinks_even_chance_is_unsure(matched):
    take(matched, "unique_id_l,unique_id_r,clerical_match_score\n3,4,0.75\n5,6,0.0\n1,7,0.5")
    assert labels(matched) == ANSWERS


def test_dedupes_records_are_found_by_their_values(matched):
    def pair(*names):
        return {"__class__": "tuple", "__value__": [{"name": name, "note": None} for name in names]}

    found = pair("oakes timber", "oakes  joinery")
    file = json.dumps({"distinct": [found, pair("vance medical", "nobody")], "match": [pair("tilney foods", "x")]})
    assert problems(check(matched, file, "training.json")) == {
        "match pair 1": "It could mean erp 3 or erp 4. Say which by its source and key.",
        "distinct pair 2": "No record has the values 'nobody'.",
    }
    take(matched, file)
    assert labels(matched) == {("5", "6"): "distinct"}


def test_a_talend_pair_has_two_rows_and_one_label(matched):
    file = "id;PAIR_ID;LABEL\n3;a;\n5;b;NO\n4;a;YES\n6;b;YES\n7;c;NO\n1;d;\n2;d;\n1;;\n7;;YES"
    assert problems(check(matched, file)) == {
        "line 5": "The two rows of PAIR_ID 'b' have different labels.",
        "line 6": "PAIR_ID 'c' is on 1 row, and a pair has two.",
        "line 10": "2 rows have no PAIR_ID.",
    }
    take(matched, file)
    assert labels(matched) == {("3", "4"): "match"}


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ({"decided_at": "03/04/2020"}, "The time '03/04/2020' is not written like"),
        ({"decided_at": "0001-01-01T00:00:00+05:00"}, "is not written like"),
        ({"score": "nan"}, "The score 'nan' is not a number from 0 to 1."),
        ({"right_source": "crm"}, "No record has the key '4' in the source 'crm'."),
        ({"right_key": "4\ud800"}, "No record has the key"),
        ({"right_key": None}, "A record has no key"),
    ],
)
@pytest.mark.services
def test_a_damaged_cell_keeps_its_row_out(matched, cell, message):
    file = "\n" + json.dumps({"left_key": 3, "right_key": 4, "label": True} | cell)
    assert message in problems(check(matched, file))["line 2"]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("", "labels.csv is empty"),
        ("id,label,left_name,right_name\n0,1,a,b", "is not a file of labels that can be imported"),
        ("left_key,right_key\n3,4", "has no column for the answers"),
        (HEADER + '3,4,"yes', "line 2: a quote is not closed"),
        ('{"left_key": 3}\n{"left_key": 4,}', "line 2: this is not JSON"),
        ("{}\n[1, 2]", "line 2: this is not a JSON object"),
        ('{"a":' * 100_000, "nested too deeply"),
        ('{"match": [[{}]]}', "match pair 1: this is not two records"),
        ('{"match": [], "distinct": []}', "is empty"),
        (HEADER + "3,4,yes\n" * 3, "has 3 answers; the limit is 2"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(matched, monkeypatch, file, message):
    monkeypatch.setattr(reading, "MOST_ANSWERS", 2)
    assert message in text(check(matched, file))


def test_a_files_text_stays_text(matched):
    assert b"<script>x" not in check(matched, HEADER + "<script>x,4,yes").content


def test_a_removed_record_and_another_campaigns_are_unknown(matched):
    matched.load(SUPPLIERS.replace("\n4,", "\n44,"))
    assert problems(check(matched, HEADER + "3,4,yes")) == {"line 2": "No record has the key '4'."}
    start_again(matched).matched(SUPPLIERS, RULES)
    assert problems(check(matched, HEADER + "3,44,yes")) == {"line 2": "No record has the key '44'."}


def test_where_answers_are_validated_only_a_validator_imports(matched):
    Campaign.objects.update(needs_validation=True)
    assert check(matched, HEADER + "3,4,yes", client=matched.steward).status_code == 403
    take(matched, HEADER + "3,4,yes", client=matched.member("validator"))
    work()
    assert matched.groups() == ["1+2", "3+4"]
