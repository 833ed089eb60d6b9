import csv
import io
import json
from zipfile import ZipFile

import pytest

import matching
from matching.io.reader import parse_table
from stewardship.audit.models import Entry
from stewardship.campaigns.access import access_to
from stewardship.label_io.exports import export_labels
from stewardship.label_io.formats.table import FORMATS
from stewardship.retention.erasure import erase_record
from tests.stewardship.api.caller import Caller
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.quality import audited
from tests.stewardship.scene import rows, text, work

COLUMNS = ["id", "name", "street", "city", "phone", "note"]


@pytest.fixture
def labelled(matched):
    matched.decide("3", "4", "match", matched.teammate)
    matched.decide("5", "6", "distinct", matched.teammate)
    matched.campaign.decisions.filter(verdict="distinct").update(steward="steward")
    matched.label([("7", "1", "unsure")], "search")
    return matched


def export(scene, **query):
    return scene.steward.get(scene.url("export-labels"), query)


def content(scene, **query):
    return b"".join(export(scene, exact="", **query).streaming_content)


def test_our_formats_say_who_when_and_how(labelled):
    table = rows(export(labelled))
    found = [[row[name] for name in ("left_key", "right_key", "label", "origin", "steward", "score")] for row in table]
    assert found == [
        ["1", "7", "unsure", "search", "owner", ""],
        ["3", "4", "match", "review", "teammate", "0.75"],
        ["5", "6", "distinct", "review", "steward", "0.75"],
    ]
    objects = list(map(json.loads, content(labelled, format="jsonl").splitlines()))
    assert [list(one) for one in objects] == [list(row) for row in table]
    assert (objects[1]["score"], objects[0]["chance"]) == (0.75, None)
    assert objects[1]["rule_set"] == labelled.campaign.latest_rule_set().number


@pytest.mark.services
def test_what_the_labels_of_a_removed_record_imply_holds_on_files_too(matched, tmp_path):
    matched.label([("3", "5", "match"), ("5", "7", "match"), ("1", "5", "match"), ("2", "5", "distinct")])
    matched.change("id,_removed\n5,yes\n")
    matched.run()
    assert matched.groups() == ["1+3+7"]
    marks = [(row["left_removed"].lower(), row["right_removed"].lower()) for row in rows(export(matched))]
    assert marks == [("false", "true")] * 3 + [("true", "false")]
    (tmp_path / "erp.csv").write_text("".join(line for line in SUPPLIERS.splitlines(True) if line[0] != "5"))
    for name in ("csv", "xlsx", "jsonl"):
        labels = parse_table(content(matched, format=name), f"labels.{name}")
        records = matching.read_table(tmp_path / "erp.csv")
        found = matching.match(records, matching.parse_rules(RULES), id_column="id", labels=labels).crosswalk
        groups = found.group_by("entity_id").agg("source_key")["source_key"].to_list()
        assert [sorted(keys) for keys in groups if len(keys) > 1] == [["1", "3", "7"]], name


def test_a_correction_does_not_move_its_row(labelled):
    labelled.label([("3", "4", "distinct")])
    assert [row["left_key"] for row in rows(export(labelled))] == ["1", "3", "5"]


@pytest.mark.parametrize(
    ("query", "keys"),
    [
        ({"origin": "search"}, "1"),
        ({"steward": "teammate"}, "3"),
        ({"verdict": "distinct"}, "5"),
        ({"since": "2000-01-01"}, "135"),
        ({"until": "2000-01-01"}, ""),
    ],
)
@pytest.mark.services
def test_filters(labelled, query, keys):
    assert "".join(row["left_key"] for row in rows(export(labelled, **query))) == keys


@pytest.mark.parametrize(
    "query",
    [{"since": "soon"}, {"format": "pickle"}, {"split": "1/1"}, {"seed": "-1"}, {"id_column": "source_dataset"}],
)
def test_a_wrong_option_gives_no_file(labelled, query):
    response = export(labelled, **query)
    assert response.status_code == 400
    assert b'role="alert">' in response.content


def test_splink_gets_no_unsure_pairs(labelled):
    assert content(labelled, format="splink").decode().splitlines() == [
        "source_dataset_l,unique_id_l,source_dataset_r,unique_id_r,clerical_match_score",
        "erp,3,erp,4,1",
        "erp,5,erp,6,0",
    ]


def test_splinks_columns_can_be_named_and_its_training_file_has_only_matches(labelled):
    wanted = {"format": "splink-matches", "id_column": "id", "source_column": "system"}
    expected = ["system_l,id_l,system_r,id_r,clerical_match_score", "erp,3,erp,4,1"]
    assert content(labelled, **wanted).decode().splitlines() == expected
    api = Caller(labelled.steward.user, labelled.campaign)
    assert b"".join(api.client.get(api.url("exports/labels"), wanted)).decode().splitlines() == expected


def test_no_format_has_a_label_of_an_erased_record(labelled):
    def files():
        parsed = {"xlsx": lambda data: parse_table(data, "labels.xlsx").values.rows()}
        return {name: parsed.get(name, bytes)(content(labelled, format=name)) for name in FORMATS}

    before = files()
    labelled.label([("1", "2", "match")])
    # Its labels are chosen and its values are yet to be read, as for the later part of a large download.
    going = export_labels(
        access_to(labelled.campaign.pk, labelled.steward.user), labelled.campaign.labels.all(), "talend"
    )
    erase_record(labelled.record("2"), labelled.owner.user)
    work()
    assert files() == before
    assert b"".join(going.chunks) == before["talend"]
    api = Caller(labelled.steward.user, labelled.campaign)
    assert b"".join(api.client.get(api.url("exports/labels"), {"format": "dedupe"})) == before["dedupe"]
    assert Entry.objects.filter(event="export").latest("pk").after == "3 labels"


def test_dedupe_gets_nulls_and_an_unsure_pair_in_both_lists(labelled):
    document = json.loads(content(labelled, format="dedupe"))
    keys = {name: [[one["id"] for one in pair["__value__"]] for pair in pairs] for name, pairs in document.items()}
    assert keys == {"match": [["1", "7"], ["3", "4"]], "distinct": [["1", "7"], ["5", "6"]]}
    assert document["match"][1]["__class__"] == "tuple"
    tilney = ["3", "Tilney Foods", "4 Mill Lane", "York", None, None]
    assert document["match"][1]["__value__"][0] == dict(zip(COLUMNS, tilney, strict=True))


def test_talend_gets_two_rows_a_pair_with_the_label_on_the_second(labelled):
    table = rows(export(labelled, format="talend", origin="review"))
    assert list(table[0]) == [*COLUMNS, "PAIR_ID", "SCORE", "LABEL"]
    assert [(row["id"], row["PAIR_ID"], row["SCORE"], row["LABEL"]) for row in table] == [
        ("3", "1", "0.75", ""),
        ("4", "1", "0.75", "YES"),
        ("5", "2", "0.75", ""),
        ("6", "2", "0.75", "NO"),
    ]


def test_deepmatcher_gets_no_other_column(labelled):
    table = rows(export(labelled, format="deepmatcher"))
    assert list(table[0]) == ["id", "label", *(f"{side}_{name}" for side in ("left", "right") for name in COLUMNS)]
    assert [(row["label"], row["right_name"]) for row in table] == [("1", "Tilney Foods"), ("0", "Oakes Joinery")]


def test_records_are_exported_as_the_steward_saw_them(labelled):
    labelled.load(SUPPLIERS.replace("Oakes Joinery", "Oakes Joiners"))
    labelled.run()
    assert rows(export(labelled, format="deepmatcher"))[1]["right_name"] == "Oakes Joinery"
    assert [row["stale"] for row in rows(export(labelled))] == ["false", "false", "true"]


def test_a_formula_is_disarmed_unless_the_exact_file_is_asked_for(scene):
    scene.matched(SUPPLIERS.replace("Oakes Timber", "=1+1"), RULES).label([("5", "6", "distinct")])
    assert rows(export(scene, format="talend"))[0]["name"] == "'=1+1"
    assert rows(export(scene, format="talend", exact=""))[0]["name"] == "=1+1"


@pytest.mark.parametrize("name", ["csv", "jsonl", "splink", "dedupe", "talend", "deepmatcher"])
def test_a_campaign_without_labels_exports_empty_parts(scene, name):
    assert len(ZipFile(io.BytesIO(content(scene, format=name, split="60/20/20"))).namelist()) == 3


def test_a_split_is_seeded_loses_no_label_and_puts_no_entity_in_two_parts(scene):
    scene.matched(audited.SUPPLIERS, audited.RULES)
    audited.draw(scene, 300)
    audited.answer_sample(scene)
    work()
    data, entity = content(scene, split="60/20/20"), scene.ids()
    archive = ZipFile(io.BytesIO(data))
    files = {name: list(csv.DictReader(io.StringIO(archive.read(name).decode()))) for name in archive.namelist()}
    assert sum(map(len, files.values())) == 300
    train, validation, test = (
        {entity[row[side]] for row in files[f"{name}.csv"] for side in ("left_key", "right_key")}
        for name in ("train", "validation", "test")
    )
    assert min(len(validation), len(test)) > 10
    assert not (train & validation or train & test or validation & test)
    assert content(scene, split="60/20/20", seed=1) == data != content(scene, split="60/20/20", seed=2)


def test_an_export_is_logged(labelled):
    export(labelled, format="splink")
    entry = Entry.objects.get(event="export")
    assert (entry.by.username, entry.what, entry.after) == ("steward", "Exported labels as Splink", "2 labels")


def test_a_viewer_can_export_and_is_not_offered_the_import(matched):
    shown = text(matched.member("viewer").get(matched.url("exchange")))
    assert "DeepMatcher" in shown
    assert "Check the file" not in shown
