import json
from datetime import timedelta

import polars as pl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import matching
from matching.evaluation.samples import Design
from stewardship.audit.models import Entry
from stewardship.campaigns.models import Campaign
from stewardship.label_io import reader
from stewardship.retention import dead_files
from stewardship.retention.erasure import erase_record
from tests.stewardship.api.caller import Caller
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.quality import audited
from tests.stewardship.quality.audited import check, check_again, confirm, take
from tests.stewardship.scene import text, work
from tests.stewardship.traces import traces

HEADER = "left_key,right_key,label\n"
TWO_SOURCES = ("id,name\n1,Oakes\n2,Tilney\n", "id,name\n1,Vance\n2,Oakes Ltd\n")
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


def labelled_in_two_sources(scene, format_name):
    """Exports two labels between erp and crm, which share their keys, and moves on to an empty campaign."""
    for source, data in zip(("erp", "crm"), TWO_SOURCES, strict=True):
        scene.load(data, source)
    take(scene, "left_source,left_key,right_source,right_key,label\nerp,1,crm,2,yes\nerp,2,crm,2,no")
    file = download(scene, format=format_name)
    start_again(scene)
    return file


def names_labelled(scene):
    found = (
        (one.decision.left_version, one.decision.right_version, one.verdict) for one in scene.campaign.labels.all()
    )
    return {(left.values["name"], right.values["name"], verdict) for left, right, verdict in found}


def test_nothing_changes_until_it_is_confirmed(matched):
    assert "Import 2 labels" in text(check(matched, HEADER + "3,4,yes\n6,5,N\n1,7,\n"))
    assert not labels(matched)
    assert take(matched, HEADER + "3,4,yes\n6,5,N\n1,7,\n").blank == 1
    assert labels(matched) == {("3", "4"): "match", ("5", "6"): "distinct"}
    assert matched.groups() == ["1+2", "3+4"]
    assert matched.ask() is None
    assert Entry.objects.get(event="import").after == "2 new, 0 replaced, 0 left out"


def test_what_is_confirmed_is_what_was_checked(matched):
    page = check(matched, HEADER + "3,4,yes\n5,6,no\n")
    matched.decide("3", "4", "distinct")
    again = confirm(matched, page)
    assert "Nothing was imported, because the labels or the records have changed" in text(again)
    assert list(problems(again)) == ["line 2"]
    assert "not the file's latest report" in text(confirm(matched, page))
    assert labels(matched) == {("3", "4"): "distinct"}
    assert "Imported 1 label." in text(confirm(matched, again))


def test_an_answer_that_agrees_with_a_checked_file_does_not_hold_it_up(matched):
    page = check(matched, HEADER + "3,4,yes\n5,6,no\n")
    matched.decide("3", "4", "match")
    assert "Imported 1 label." in text(confirm(matched, page))


def test_confirming_twice_imports_once(matched):
    page = check(matched, HEADER + "3,4,yes")
    confirm(matched, page, until="import")
    confirm(matched, page)
    confirm(matched, page)
    assert matched.campaign.actions.count() == 1


def test_the_web_process_does_not_read_the_file(matched):
    upload = SimpleUploadedFile("labels.csv", b'left_key,right_key,label\n3,4,"yes')
    page = matched.owner.post(matched.url("import-labels"), {"file": upload}, follow=True)
    assert "Check the labels waiting for a worker" in text(page)
    work()
    assert "a quote is not closed" in text(matched.owner.get(page.request["PATH_INFO"]))


def test_a_file_is_kept_only_until_it_is_imported_or_discarded(matched, storage, monkeypatch):
    monkeypatch.setattr(dead_files, "_TIME_TO_CLAIM", timedelta(hours=-1))
    one, other = (check(matched, HEADER + f"3,4,yes\n{word},4,\n") for word in ("Quillon", "Zennor"))
    dead_files.delete_abandoned_files()
    assert len(traces(["Quillon", "Zennor"], storage)) == 2
    assert matched.steward.get(one.request["PATH_INFO"]).status_code == 404
    confirm(matched, one)
    matched.owner.post(matched.url("discard-import", other.context["upload"].pk))
    assert not traces(["Quillon", "Zennor"], storage)


def test_an_erasure_reaches_waiting_files_and_reports(matched, storage):
    page = check(matched, "name,PAIR_ID,LABEL\nVance Medical,1,\nVance Medicals,1,NO\n")
    assert "vance medicals" in problems(page)["line 3"]
    erase_record(matched.record("7"), matched.owner.user)
    work()
    assert not traces(["Vance"], storage)
    assert "deleted when a record was erased" in text(matched.owner.get(page.request["PATH_INFO"]))


def test_someone_who_loses_their_role_before_the_worker_comes_imports_nothing(matched):
    confirm(matched, check(matched, HEADER + "3,4,yes", client=matched.steward), until="import")
    matched.campaign.members.filter(user=matched.steward.user).update(role="viewer")
    work()
    assert not labels(matched)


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
    assert take(matched, HEADER + "5,6,yes\n3,4,no", replace="on").replaced == 1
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


@pytest.mark.parametrize(
    "file",
    [
        "id_l,id_r\n3,4",
        "ID_L;ID_R;clerical_match_score\n3.0;4.0;1",
        "source_dataset_l,supplier_no_l,source_dataset_r,supplier_no_r\nerp,3,erp,4",
        "name_l,name_r,id_l,id_r,label\nTilney Foods,Tilney Foods,3,4,yes",
    ],
)
def test_splinks_columns_are_named_after_the_users_and_the_score_is_optional(matched, file):
    report = take(matched, file)
    assert labels(matched) == {("3", "4"): "match"}
    assert any("every pair in it is read as a match" in note for note in report.notes) == file.endswith(",4")


def test_a_splink_id_that_is_another_column_than_the_key_is_not_taken_for_the_key(scene):
    scene.load("no,id,unique_id,name\n1,3,2,Oakes\n2,1,3,Tilney\n3,2,1,Vance\n", key="no")
    assert "other values" in problems(check(scene, "unique_id_l,unique_id_r\n1,2"))["line 2"]
    take(scene, "id_l,id_r\n1,2")
    assert labels(scene) == {("2", "3"): "match"}
    assert download(scene, format="splink", id_column="id").decode().splitlines()[1] == "erp,1,erp,2,1"


@pytest.mark.parametrize("name", ["csv", "xlsx", "jsonl", "dedupe", "talend"])
@pytest.mark.parametrize("names", [("north", "south"), ("crm", "erp")], ids=["renamed", "swapped"])
def test_sources_under_other_names_are_recognised_by_their_values(scene, name, names):
    file = labelled_in_two_sources(scene, name)
    for source, data in zip(names, TWO_SOURCES, strict=True):
        scene.load(data, source)
    assert not take(scene, file).problems
    assert names_labelled(scene) == {("Oakes", "Oakes Ltd", "match"), ("Tilney", "Oakes Ltd", "distinct")}


def test_keys_alone_do_not_say_which_source_is_meant_so_the_user_does(scene):
    file = labelled_in_two_sources(scene, "splink")
    for source, data in zip(("north", "south"), TWO_SOURCES, strict=True):
        scene.load(data, source)
    page = check(scene, file)
    assert (page.context["report"].labels, page.context["report"].left_out) == (0, 2)
    assert "The file's source “erp” is Not chosen north (has 2 of its 2 keys)" in text(page)
    confirm(scene, check_again(scene, page, {"erp": "north", "crm": "south"}))
    assert names_labelled(scene) == {("Oakes", "Oakes Ltd", "match"), ("Tilney", "Oakes Ltd", "distinct")}


@pytest.mark.parametrize("name", ["csv", "splink", "dedupe", "talend"])
def test_another_file_with_the_same_keys_gets_no_label(scene, name):
    file = labelled_in_two_sources(scene, name)
    scene.load("id,name\n1,Norcross\n2,Selham\n", "other")
    assert check(scene, file).context["report"].labels == 0


def test_a_file_that_was_loaded_twice_is_asked_about_and_a_wrong_choice_is_caught(scene):
    file = labelled_in_two_sources(scene, "csv")
    for source, data in zip(("north", "south", "copy"), (*TWO_SOURCES, TWO_SOURCES[0]), strict=True):
        scene.load(data, source)
    page = check(scene, file)
    assert {one.name: one.how for one in page.context["report"].sources} == {"crm": "recognised", "erp": "unknown"}
    assert check_again(scene, page, {"erp": "south"}).context["report"].labels == 0
    assert check_again(scene, page, {"erp": "copy"}).context["report"].labels == 2


def test_a_program_checks_chooses_confirms_and_undoes(matched):
    api = Caller(matched.steward.user, matched.campaign)
    file = SimpleUploadedFile("labels.csv", b"source_dataset_l,id_l,source_dataset_r,id_r\nexport,3,export,4")
    path = f"imports/{api.client.post(api.url('imports'), {'file': file}).json()['id']}"
    work()
    unknown = {"name": "export", "how": "unknown", "source": None, "records": 2, "fits": {"erp": 2}}
    assert api.get(path)["report"]["sources"] == [unknown]
    assert "no source 'crm'" in api.post(f"{path}/check", 422, sources={"export": "crm"})["detail"]
    api.post(f"{path}/check", 202, sources={"export": "erp"})
    api.post(f"{path}/confirm", 409, token="another")
    api.post(f"{path}/confirm", 202, token=api.get(path)["report"]["token"])
    assert labels(matched) == {("3", "4"): "match"}
    api.post(path, 409, method="DELETE")
    api.post(f"actions/{api.get(path)['action']}/undo", 204)
    assert not labels(matched)


@pytest.fixture
def sampled(scene):
    """A campaign into which a half-answered sample has been imported. Gives the file."""
    scene.matched_copy(audited.SUPPLIERS, audited.RULES)
    audited.draw(scene, 20)
    take(scene, audited.as_csv([row | {"label": "no"} for row in audited.sheet(scene)[:10]]))
    file = download(scene)
    start_again(scene).matched(audited.SUPPLIERS, audited.RULES)
    take(scene, file)
    assert audited.quality(scene).drawing.counts["answered"] == 10
    return file


@pytest.mark.services
def test_undoing_an_import_withdraws_its_sample(scene, sampled):
    scene.undo_last(scene.owner)
    assert Caller(scene.owner.user, scene.campaign).get("quality")["sample"] is None
    assert scene.ask(page="audit") is None
    assert not scene.campaign.draws.exists()
    take(scene, sampled)
    assert audited.quality(scene).drawing.counts["answered"] == 10
    assert scene.campaign.tasks.filter(queue="audit", state__in=["new", "reopened"]).count() == 10


def test_a_sample_that_an_owner_has_drawn_since_outlasts_the_undo(scene, sampled):
    audited.draw(scene, 30)
    scene.undo_last(scene.owner)
    assert audited.quality(scene).drawing.counts["unanswered"] == 30
    assert scene.campaign.tasks.filter(queue="audit", state__in=["new", "reopened"]).count() == 30


def test_imported_sampling_weights_go_with_the_undo(scene):
    scene.load()
    take(scene, f'left_key,right_key,label,sample,stratum,chance\n3,4,yes,"{Design(1, 20, 9000)}",from 0.5,0.25')
    assert [row["chance"] for row in scene.export("labels")] == ["0.25"]
    scene.undo_last(scene.owner)
    scene.label([("3", "4", "match")])
    assert [row["chance"] for row in scene.export("labels")] == [""]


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
        ({"right_source": "crm"}, "The campaign has no source 'crm'. Say which"),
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
        ("match_probability,id_l,id_r\n0.02,3,4", "has the column 'match_probability' but no clerical_match_score"),
        ("a_l,a_r,b_l,b_r\n3,4,5,6", "does not show which columns hold the records' keys"),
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
    monkeypatch.setattr(reader, "MOST_ANSWERS", 2)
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
