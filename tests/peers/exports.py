"""The exports as the real Splink and dedupe understand them. `make test-peers` installs those and runs this."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from stewardship.retention.erasure import erase_record
from tests.stewardship.conftest import scene, storage  # noqa: F401
from tests.stewardship.quality.audited import check, take
from tests.stewardship.scene import work

SOURCES = {
    "erp": "id,name,city\n1,Oakes,York\n2,Tilney,Hull\n3,Vance,Bath\n4,Müller,Köln\n5,Selham,\n6,Norcross,Ely\n",
    "crm": "id,name,city\n1,Müller,Bonn\n2,Vance Ltd,Bath\n3,Tilney,Leeds\n4,Oakes,York\n5,Radton,Ely\n6,Nor,Ely\n",
}
ANSWERS = ["1,4,yes", "2,3,yes", "3,2,yes", "4,1,yes", "1,1,no", "5,5,no", "2,5,unsure", "6,6,yes"]
"""Of erp with crm. The last is of an erased record. Of the other four matches, three share a name, two a city."""


@pytest.fixture
def labelled(scene, tmp_path):  # noqa: F811
    for name, content in SOURCES.items():
        scene.load(content, name)
        (tmp_path / f"{name}.csv").write_text(content, encoding="utf-8")
    header = "left_source,right_source,left_key,right_key,label\n"
    take(scene, header + "".join(f"erp,crm,{answer}\n" for answer in ANSWERS))
    erase_record(scene.campaign.sources.get(name="crm").records.get(key="6"), scene.owner.user)
    work()
    return scene


def export(campaign, path, **query):
    path.write_bytes(b"".join(campaign.owner.get(campaign.url("export-labels"), {"exact": "", **query})))


def peer(script, folder, *arguments):
    command = [os.environ["PEERS_PYTHON"], Path(__file__).with_name(script), *arguments]
    return json.loads(subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout)


def test_splink_trains_on_the_matches_alone_under_the_users_column_names(labelled, tmp_path):
    export(labelled, tmp_path / "labels.csv", format="splink-matches", id_column="id", source_column="origin")
    assert peer("with_splink.py", tmp_path, "id", "origin")["m"] == pytest.approx({"name": 3 / 4, "city": 2 / 4})


def test_splink_measures_by_the_whole_table_but_would_train_on_its_different_pairs(labelled, tmp_path):
    export(labelled, tmp_path / "labels.csv", format="splink")
    found = peer("with_splink.py", tmp_path, "unique_id", "source_dataset")
    assert (found["same"], found["different"]) == (4, 2)
    assert found["m"]["name"] == pytest.approx(3 / 6)


def test_dedupe_reads_the_pairs_and_writes_a_file_that_comes_back(labelled, tmp_path):
    export(labelled, tmp_path / "training.json", format="dedupe")
    found, unsure = peer("with_dedupe.py", tmp_path), ["Tilney", "Radton"]
    matches = [["Oakes", "Oakes"], ["Tilney", "Tilney"], ["Vance", "Vance Ltd"], ["Müller", "Müller"], unsure]
    assert sorted(found["match"]["names"]) == sorted(matches)
    assert sorted(found["distinct"]["names"]) == sorted([["Oakes", "Müller"], ["Selham", "Radton"], unsure])
    assert (found["match"]["with_city"], found["distinct"]["with_city"]) == (5, 2)
    report = check(labelled, (tmp_path / "written.json").read_bytes(), "written.json").context["report"]
    assert (report.unchanged, report.labels, report.problems) == (7, 0, [])
