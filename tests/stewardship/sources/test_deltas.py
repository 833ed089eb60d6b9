import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from stewardship.audit.models import Entry
from stewardship.sources.models import RecordVersion
from stewardship.sources.tables import current_versions
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import text, work

FIRST = "id,name,city\n1,Acme,York\n2,Selby,Hull\n3,Vance,Bath\n4,Oakes,Ely\n"
CHANGES = "City,ID,name,_removed\nYork,1,Acme,\nLeeds,2,Selby,no\n,3,,yes\nRye,5,Tilney,\n"


def names(scene):
    versions = current_versions(scene.campaign.sources.get())
    return {one.record.key: f"{one.values['name']} {one.values['city']}" for one in versions}


def preview(scene, content):
    sent = {"source": scene.campaign.sources.get().pk, "changes": SimpleUploadedFile("night.csv", content.encode())}
    return scene.previewed(scene.owner.post(scene.url("sources"), sent).url)


@pytest.mark.services
def test_a_delta_adds_changes_and_removes_and_leaves_the_rest(scene):
    scene.load(FIRST)
    address = preview(scene, CHANGES)
    assert "New 1 Changed 1 Unchanged 1 Removed 1" in text(scene.owner.get(address))
    scene.owner.post(address)
    work()
    assert names(scene) == {"1": "Acme York", "2": "Selby Leeds", "4": "Oakes Ely", "5": "Tilney Rye"}
    assert "by owner 1 1 1 1" in text(scene.owner.get(scene.url("sources")))
    entry = Entry.objects.filter(event="load").latest("pk")
    assert (entry.by, entry.before, entry.after) == (scene.owner.user, "4 records", "4 records")


def test_the_same_file_twice_changes_nothing(scene):
    scene.load(FIRST)
    for load in (lambda: scene.load(FIRST), lambda: scene.change(CHANGES)):
        load()
        before = list(RecordVersion.objects.order_by("pk").values()), scene.campaign.sources.get().generation
        assert load().report == "0 new, 0 changed, 4 unchanged, 0 removed"
        assert (list(RecordVersion.objects.order_by("pk").values()), scene.campaign.sources.get().generation) == before


def test_removals_need_only_keys_and_can_be_marked_in_any_column(scene):
    scene.load(FIRST)
    assert scene.change("id,op\n1,D\n", removal_column="op").counts["removed"] == 1
    assert set(names(scene)) == {"2", "3", "4"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\n1,x\n", "lacks the column 'city'"),
        ("id,name,city,fax\n1,x,y,z\n", "has the column 'fax'"),
        ("id,name,city\n1,x,y\n1,z,y\n", "line 3: the key '1' is already on line 2"),
        ("id,name,city,_removed\n1,x,y,perhaps\n", "line 2: 'perhaps'"),
    ],
)
def test_a_faulty_delta_is_refused_in_the_preview_and_without_one(scene, storage, content, message):
    scene.load(FIRST)
    before = names(scene)
    assert message in scene.change(content).job.error
    assert not list((storage / "uploads").iterdir())
    assert message in text(scene.owner.post(preview(scene, content)))
    assert names(scene) == before


def test_a_file_of_changes_is_not_taken_for_a_whole_one(scene):
    scene.load(FIRST)
    assert "holds only changes" in text(scene.owner.post(scene.upload(CHANGES)))


def test_the_column_that_marks_removals_is_chosen_in_the_preview_and_remembered(scene):
    scene.load(FIRST)
    address = preview(scene, "id,op\n1,D\n")
    assert "has the column 'op'" in text(scene.owner.get(address))
    scene.owner.post(scene.previewed(f"{address}?removal_column=op"))
    scene.owner.post(preview(scene, "id,op\n2,D\n"))
    work()
    assert set(names(scene)) == {"3", "4"}


def test_a_night_without_changes_is_no_fault(matched):
    load = matched.change(SUPPLIERS.splitlines()[0])
    assert (load.job.error, load.counts["records"], load.generation) == ("", 7, None)
