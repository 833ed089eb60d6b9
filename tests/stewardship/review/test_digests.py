import shutil

import pytest

from stewardship.review import cleaned
from tests.stewardship.scene import text

RULES = """
format: 1
columns: {key: id}
fields: [{name: name, type: company_name}, {name: street, type: street}, {name: phone, type: phone}, {name: code}]
rules: [{name: alike, compare: [{field: code, method: levenshtein}]}]
thresholds: {merge: 0.9, review: 0.6}
"""
RECORDS = """id,name,street,phone,code
a1,Oakes Timber Ltd,9 Dock Road,+44 161 496 0120,aaaaaaaaaa
a2,Oakes Timber Limited,9 Dock Rd,0161 496 0120,aaaaaaaabb
b1,Tilney Foods Ltd,1 Mill Lane,+44 161 496 0120,cccccccccc
b2,Tilney Farms Ltd,2 Mill Lane,+33 161 496 0120,cccccccddd
"""
SAME = [{"name", "street", "phone"}, set()]


def same_in_each_pair(scene):
    pages = [client.get(scene.url("review")) for client in (scene.steward, scene.teammate)]
    return [{row.name for row in page.context["table"].fields if row.agreement == "same"} for page in pages]


@pytest.mark.services
def test_a_doubtful_pair_is_drawn_from_what_the_run_cleaned(scene, monkeypatch):
    scene.matched_copy(RECORDS, RULES)
    monkeypatch.setattr(cleaned, "normalise", lambda *_: pytest.fail("It cleaned the values again."))
    assert same_in_each_pair(scene) == SAME


def test_it_is_drawn_alike_when_the_runs_files_are_lost(scene, storage):
    scene.matched_copy(RECORDS, RULES)
    shutil.rmtree(storage / "runs")
    assert same_in_each_pair(scene) == SAME


def test_a_record_that_has_changed_is_drawn_from_the_new_run(scene):
    assert same_in_each_pair(scene.matched_copy(RECORDS, RULES)) == SAME
    scene.change("id,name,street,phone,code\na2,Oakes Joinery Ltd,9 Dock Rd,0161 496 0120,aaaaaaaabb\n")
    scene.run()
    assert "Oakes Joinery" in text(scene.steward.get(scene.url("review")))
    assert same_in_each_pair(scene) == [{"street", "phone"}, set()]
