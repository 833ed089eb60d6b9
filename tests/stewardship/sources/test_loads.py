import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from matching.core.errors import InputError
from matching.core.limits import Limits
from stewardship.jobs.models import Step
from stewardship.sources import versions
from stewardship.sources.models import Record, RecordVersion, Source
from stewardship.web import uploads
from tests.stewardship.browser_forms import form_with
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import text, work
from tests.stewardship.sources.sending import send, stored


def test_the_preview_shows_rows_types_and_a_likely_key(scene):
    response = scene.owner.get(scene.upload(SUPPLIERS))
    assert "7 rows, 6 columns" in text(response)
    assert "phone Phone number" in text(response)
    assert response.context["form"].initial["key"] == "id"
    assert not Record.objects.exists()


@pytest.mark.services
def test_values_are_stored_exactly_as_given(scene):
    scene.load('id,name,zip\n007," a ""b""\\\nc\t",01970\n8,北京 😀,\n')
    assert stored(scene) == {
        "007": {"id": "007", "name": ' a "b"\\\nc\t', "zip": "01970"},
        "8": {"id": "8", "name": "北京 😀", "zip": ""},
    }


def test_a_first_load_gets_rules_from_the_guessed_types(scene):
    scene.load()
    rules = scene.campaign.latest_rule_set().rules
    assert {"name": "company_name", "street": "street", "phone": "phone"}.items() <= {
        f.name: f.type for f in rules.fields
    }.items()
    assert rules.columns.key == "id"


def test_an_empty_file_is_refused_by_name(scene):
    response = scene.owner.post(scene.url("sources"), {"tables": SimpleUploadedFile("none.csv", b"")})
    assert "none.csv is empty" in text(response)
    assert not scene.campaign.loads.exists()


def test_a_file_over_the_limit_is_refused(scene, monkeypatch):
    monkeypatch.setattr(uploads, "LIMITS", Limits(max_file_mb=1))
    response = scene.owner.post(scene.url("sources"), {"tables": SimpleUploadedFile("big.csv", b"a\n" * 500_001)})
    assert "big.csv has 2 MB; the limit is 1 (max_file_mb)" in text(response)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,name\n", "no rows"),
        ("id,name\n1,a\n2,b\n1,c\n", "line 4: the key '1' is already on line 2"),
        ("id,name\n1,a\n ,b\n", "line 3: the key column 'id' is blank"),
        ('id,name\n1,"a\n2,b\n', "line 2: a quote is not closed"),
        ("id,name,born\n1,a,03/04/2020\n2,b,05/06/2020\n", "line 2: '03/04/2020'"),
    ],
)
@pytest.mark.services
def test_a_bad_file_names_its_cause_and_line_and_stores_nothing(scene, content, message):
    response = scene.owner.post(scene.upload(content), {"name": "erp", "key": "id"})
    work()
    assert message in text(response)
    assert not Source.objects.exists()
    assert not Step.objects.filter(kind="store").exists()


def test_the_date_order_chosen_in_the_preview_goes_into_the_rules(scene):
    scene.load("id,name,born\n1,Ann Lee,03/04/2020\n2,Bo Yin,05/06/2020\n", date_order="mdy")
    assert scene.campaign.latest_rule_set().rules.source("erp").formats.date_order == "mdy"


def test_the_admin_can_name_an_encoding_that_is_not_worked_out(scene):
    preview = scene.upload("id;name\n1;Αθήνα\n2;Ελλάς\n".encode("cp1253"), choices="?encoding=cp1253")
    scene.owner.post(preview, {"name": "erp", "key": "id"})
    work()
    assert stored(scene)["2"]["name"] == "Ελλάς"


def test_discarding_an_upload_leaves_nothing(scene, storage):
    scene.upload(SUPPLIERS)
    scene.owner.post(scene.url("discard-upload", scene.campaign.loads.get().pk))
    assert not scene.campaign.loads.exists()
    assert not any((storage / "uploads").iterdir())
    assert not Step.objects.exists()


def test_confirming_twice_loads_once(scene):
    preview = scene.upload(SUPPLIERS)
    for _ in range(2):
        scene.owner.post(preview, {"name": "erp", "key": "id"})
    work()
    assert scene.campaign.sources.get().generation == 1


@pytest.mark.services
def test_a_later_load_adds_versions_and_changes_none(scene):
    scene.load("id,name,city\n1,a,x\n2,b,y\n3,c,z\n")
    before = dict(RecordVersion.objects.values_list("pk", "cells"))
    load = scene.load("City,id,name\nx,1,a\nY,2,b\nw,4,d\n")
    assert load.counts == {"records": 3, "new": 1, "changed": 1, "unchanged": 1, "removed": 1}
    assert {key: values["city"] for key, values in stored(scene).items()} == {"1": "x", "2": "Y", "4": "w"}
    assert before.items() <= dict(RecordVersion.objects.values_list("pk", "cells")).items()


def test_dropping_a_column_changes_only_the_records_that_had_a_value_in_it(scene):
    scene.load("id,name,city\n1,a,x\n2,b,\n")
    assert scene.load("id,name\n1,a\n2,b\n").counts["changed"] == 1


@pytest.mark.services
def test_a_load_that_fails_midway_shows_nothing_and_the_next_is_whole(scene, monkeypatch):
    scene.load("id,name\n1,a\n2,b\n")
    with monkeypatch.context() as patched:
        patched.setattr(versions, "update_rows", lambda *_: 1 / 0)
        scene.load("id,name\n1,changed\n3,c\n")
    assert "could not be loaded" in text(scene.owner.get(scene.url("campaign")))
    assert {key: values["name"] for key, values in stored(scene).items()} == {"1": "a", "2": "b"}
    scene.load("id,name\n1,a\n4,d\n")
    assert set(stored(scene)) == {"1", "4"}
    assert not Record.objects.filter(key="3").exists()


FURTHER = "no,Firma,Ort,Telefon\nk1,Vance Medical,Bath,01225 496777\nk2,Tilney Foods,York,01904 496012\n"


def test_a_further_source_comes_with_a_guess_of_its_columns(matched):
    form = matched.owner.get(matched.upload(FURTHER, "crm.csv")).context["form"]
    guessed = {row["column"].name: row["same_as"].value() for row in form.column_rows()}
    assert guessed.items() >= {"Firma": "name", "Ort": "city", "Telefon": "phone"}.items()


def test_the_guess_takes_in_a_first_file_that_was_still_being_stored(scene):
    scene.owner.post(scene.upload(SUPPLIERS), {"name": "erp", "key": "id"})
    form = scene.owner.get(scene.upload(FURTHER, "crm.csv")).context["form"]
    assert {row["column"].name: row["same_as"].value() for row in form.column_rows()}["Firma"] == "name"


def test_confirmed_columns_become_a_new_version_that_keeps_the_rules(matched):
    before = matched.campaign.latest_rule_set()
    matched.load(FURTHER, "crm", "no", **{"column-1": "name", "column-2": "city", "column-3": "phone"})
    after = matched.campaign.latest_rule_set()
    assert after.rules.rules == before.rules.rules
    assert after.rules.source("crm").rename == {"Firma": "name", "Ort": "city", "Telefon": "phone"}
    assert (after.rules.source("crm").key, after.rules.source("erp").key) == ("no", "id")
    matched.run()
    matched.decide("7", "k1", "match")
    assert "7+k1" in matched.groups()


def test_two_columns_cannot_become_one(matched):
    sent = {"name": "crm", "key": "no", "column-1": "name", "column-2": "name"}
    assert "2 columns would be called 'name'" in text(matched.owner.post(matched.upload(FURTHER, "crm.csv"), sent))


def test_the_preview_says_when_a_file_will_replace_a_source(matched):
    assert "erp already has 7 records" in text(matched.owner.get(matched.upload(SUPPLIERS)))


def test_a_cancelled_load_changes_nothing(scene):
    scene.load("id,name\n1,a\n")
    scene.owner.post(scene.upload("id,name\n1,a\n2,b\n"))
    scene.owner.post(scene.url("cancel-load", scene.campaign.loads.latest("pk").pk))
    work()
    assert set(stored(scene)) == {"1"}
    assert "Not loaded" in text(scene.owner.get(scene.url("sources")))


@pytest.mark.parametrize(("first", "then"), [("", "id"), ("id", ""), ("id", "ref")])
def test_a_source_keeps_its_key(scene, first, then):
    scene.load("id,ref,name\n1,2,a\n2,1,b\n", key=first)
    with pytest.raises(InputError, match="The records of erp are known by"):
        send(scene, "id,ref,name\n1,2,a\n", key=then)


def test_a_new_source_cannot_take_an_existing_name(matched):
    response = matched.owner.post(matched.upload(FURTHER, "crm.csv"), {"name": "erp", "key": "no"})
    assert "There already is a source erp" in text(response)


def test_a_removed_source_leaves_the_next_run_and_can_come_back(matched):
    copy = matched.load(SUPPLIERS, "copy").source
    matched.owner.post(matched.url("remove-source", copy.pk))
    assert matched.run().summary["records"] == 7
    matched.load(SUPPLIERS, "copy")
    assert matched.run().summary["records"] == 14


def test_column_names_reach_the_rules_with_the_records_even_if_the_rest_is_cancelled(matched):
    matched.owner.post(matched.upload(FURTHER, "crm.csv"), {"name": "crm", "key": "no", "column-1": "name"})
    work(until="propose")
    matched.owner.post(matched.url("cancel-load", matched.campaign.loads.latest("pk").pk))
    assert matched.campaign.latest_rule_set().rules.source("crm").rename == {"Firma": "name"}


def test_a_column_can_take_the_name_of_one_that_was_dropped(scene):
    scene.matched("id,name,legal,street,city,phone\n1,,Acme,1 Mill Lane,York,\n")
    scene.load("id,legal,street,city,phone\n1,Acme,1 Mill Lane,York,\n", **{"column-1": "name"})
    scene.run()
    assert scene.export("golden")[0]["name"] == "Acme"
    assert "Acme" in text(scene.owner.get(scene.url("entity", scene.ids()["1"])))


def test_a_column_of_its_own_stays_apart_from_one_of_the_same_name_in_later_loads_too(matched):
    crm = "id,name,city,note\nk1,Wren Books,Ely,pays late\n"
    matched.load(crm, "crm", **{"column-3": ""})
    form_with(matched.owner.get(matched.upload(crm + "k2,Selby Print,Hull,\n", "later.csv")), "seen").send(
        matched.owner
    )
    matched.run()
    assert matched.golden("k1").items() >= {"name": "Wren Books", "note": "", "note (crm)": "pays late"}.items()
    assert "k2" in matched.ids()


def test_a_column_of_its_own_makes_way_for_another_of_the_same_file(matched):
    matched.load("id,name,Firma\nk1,Ann Lee,Wren Books\n", "crm", **{"column-1": "", "column-2": "name"})
    assert matched.campaign.latest_rule_set().rules.source("crm").rename == {"name": "name (crm)", "Firma": "name"}
