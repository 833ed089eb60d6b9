import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.stewardship.scene import rows, text, work

LEFT = "name,town\nMark Smith,York\nAnn Lee,Hull\nBo Yin,Bath\n"
RIGHT = "person,town\nMack Smith,York\nAnn Lea,Hull\nAnne Lee,Hull\nBo Yin,Leeds\n"
OPTIONS = {
    "fuzzy_left": "name",
    "fuzzy_right": "person",
    "method": "levenshtein",
    "threshold": 1,
    "score_column": "edits",
}
BY_TOWN = {"exact0_left": "town", "exact0_right": "town"}


def send(client, left):
    files = {"left": SimpleUploadedFile("l.csv", left), "right": SimpleUploadedFile("r.csv", RIGHT.encode())}
    return client.post("/joins/", files).url


def upload(client, left=LEFT):
    page = send(client, left.encode())
    work()
    return page


def join(client, **options):
    page = upload(client)
    client.post(page, OPTIONS | options)
    work()
    return page


def test_a_join_has_a_preview_and_three_downloads(scene):
    page = join(scene.steward, **BY_TOWN)
    assert "Matched one to one 1 row" in text(scene.steward.get(page))
    found = {name: rows(scene.steward.get(f"{page}results/{name}")) for name in ("unique", "multi", "unmatched")}
    assert [(row["person"], row["edits"]) for row in found["unique"]] == [("Mack Smith", "1")]
    assert [row["person"] for row in found["multi"]] == ["Ann Lea", "Anne Lee"]
    assert found["unmatched"] == [{"name": "Bo Yin", "town": "Bath"}]


@pytest.mark.services
def test_other_settings_replace_the_results(scene):
    page = join(scene.steward, **BY_TOWN)
    scene.steward.post(page, OPTIONS | {"best": "on"})
    work()
    assert [len(rows(scene.steward.get(f"{page}results/{name}"))) for name in ("unique", "multi", "unmatched")] == [
        2,
        1,
        0,
    ]


def test_a_threshold_outside_the_methods_unit_is_explained(scene):
    page = join(scene.steward, method="jaro_winkler", threshold=3)
    assert "The threshold of jaro_winkler is the least similarity, from 0 to 1, not 3" in text(scene.steward.get(page))


def test_a_column_needs_its_opposite(scene):
    response = scene.steward.post(upload(scene.steward), OPTIONS | {"fuzzy_right": ""})
    assert "Choose the column on this side too" in text(response)


def test_a_worker_reads_the_files_and_the_page_names_a_fault(scene):
    page = send(scene.steward, b'a,b\n"1,2\n')
    assert "Read the files" in text(scene.steward.get(page))
    assert "HX-Refresh" not in scene.steward.get(f"{page}?reading", headers={"HX-Request": "true"})
    work()
    assert scene.steward.get(f"{page}?reading", headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "l.csv, line 2: a quote is not closed" in text(scene.steward.get(page))


def test_each_file_can_be_read_another_way(scene):
    page = send(scene.steward, "a;b\nname;town\nBo Yin;Αθήνα\n".encode("cp1253"))
    layout = {"read": "again", "left-encoding": "cp1253", "left-separator": "semicolon", "left-header_line": 2}
    assert "no encoding 'klingon'" in text(scene.steward.post(page, layout | {"left-encoding": "klingon"}))
    scene.steward.post(page, layout)
    work()
    assert "Αθήνα" in text(scene.steward.get(page))
    scene.steward.post(page, OPTIONS | BY_TOWN)
    work()
    assert rows(scene.steward.get(f"{page}results/unmatched")) == [{"name": "Bo Yin", "town": "Αθήνα"}]


def test_a_join_is_its_makers_alone_and_deleting_it_removes_its_files(scene, storage):
    page = join(scene.steward)
    assert {scene.owner.get(page).status_code, scene.owner.get(f"{page}results/unique").status_code} == {404}
    assert {scene.owner.post(f"{page}{verb}/").status_code for verb in ("cancel", "delete")} == {404}
    scene.steward.post(f"{page}delete/")
    assert not [path for path in storage.rglob("*") if path.is_file()]
