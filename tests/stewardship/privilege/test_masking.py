"""What someone without the right can still do, and that none of it guesses or overwrites a masked value."""

import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from stewardship.campaigns.models import Campaign
from stewardship.campaigns.values import MASK
from stewardship.entities.models import Override
from tests.stewardship.api.caller import pair
from tests.stewardship.privilege.planted import CHANGED, NEW, OLD, OTHER, RECORDS, RULES, TYPED, body, traces_in
from tests.stewardship.scene import rows, text, work


def test_a_new_campaign_masks_what_it_finds_also_in_a_later_load_and_under_a_new_name(planted):
    assert planted.steward.get("")["masked"] == ["born", "iban", "remark", "ssn"]
    planted.protect(columns={"born": False})
    planted.scene.use(RULES + "sources: [{name: erp, rename: {remark: plant}}]")
    header, *lines = RECORDS.splitlines()
    planted.load("\n".join([f"{header},payout", *(f"{line},{TYPED}" for line in lines)]))
    values = planted.steward.get("entities", q="Norcross")["items"][0]["values"]
    assert (values["born"], values["payout"], values["plant"]) == ("1957-03-19", MASK, MASK)


def test_a_stored_campaign_masks_nothing_until_its_owner_says_so(planted):
    scene = planted.scene
    Campaign.objects.update(masks_found=False, export_from="viewer", found_sensitive=[], column_sensitivity={})
    viewer, address = scene.member("viewer"), scene.url("protection")
    assert OLD in body(viewer.get(scene.url("export-golden")))
    sent = {"masks_found": "on", "sensitive_from": "validator", "export_from": "validator"}
    assert "Nothing was saved" in text(scene.owner.post(address, sent | {"seen": "{}"}, follow=True))
    page = scene.owner.post(address, sent | {"seen": scene.owner.get(address).context["seen"]}, follow=True)
    assert page.context["form"].initial["columns"] == ["born", "iban", "ssn"]
    assert viewer.get(scene.url("export-golden")).status_code == 403
    assert OLD not in text(viewer.get(scene.url("entity", scene.ids()["1"])))


def test_review_says_same_or_different_and_marks_no_letter(planted):
    scene, task = planted.scene, planted.scene.question("3", "4")["task"]
    page = scene.steward.get(scene.url("task", task.pk))
    found = {row.name: row for row in [*page.context["rows"], *page.context["folded"]]}
    expected = {"born": "different", "iban": "different", "ssn": "same", "remark": "blank"}
    assert {name: found[name].agreement for name in expected} == expected
    assert planted.steward.get(f"tasks/{task.pk}")["agreement"] == expected
    for response in (page, scene.steward.get(scene.url("tasks")), scene.steward.get(scene.url("groups"))):
        assert {one for one in re.findall("<mark>(.*?)</mark>", body(response)) if "•" in one} == {MASK}
    scene.decide("3", "4", "match")
    assert "3+4" in scene.groups()


def test_search_and_filters_find_nothing_by_a_masked_value(planted):
    owner, steward = planted.owner, planted.steward
    owner.post("decisions", 201, pairs=[pair("3", "8", verdict="distinct")])
    owner.post(f"entities/{planted.scene.ids()['9']}/override", values={"iban": {"typed": TYPED}})
    asked = [
        *(("entities", {"q": wanted}) for wanted in (OTHER, OTHER[4:11], "saxifrade", "Tilney 1961", TYPED)),
        *(("tasks", {"q": OTHER}), ("labels", {"q": OTHER}), ("tasks", {"value": "NO93", "test": "starts"})),
    ]
    for path, query in asked:
        assert (bool(owner.get(path, **query)["items"]), steward.get(path, **query)["items"]) == (True, []), query
    assert steward.get("reconcile/suggest/entity", prefix=OTHER)["result"] == []
    assert steward.get("entities", q="Tinley")["items"]
    saved = owner.post("queues", 201, name="Norway", filters={"column": "iban", "value": "NO93"})
    for query in ({"column": "iban", "value": "NO93"}, {"saved_queue": saved["id"]}):
        assert "masked for you" in steward.get("tasks", 422, **query)["detail"]
    assert steward.get("tasks", column="iban", test="blank")["items"]
    steward.get("violations", 403, column="iban", value=OTHER)


def test_match_answers_a_right_guess_as_it_does_a_wrong_one(planted):
    steward = planted.steward
    assert planted.owner.post("match", values={"iban": OTHER})["items"][0]["key"] == "3"
    for guess in (OTHER, NEW):
        assert "masked for you" in steward.post("match", 403, values={"name": "Tilney", "iban": guess})["detail"]
    queries = {"queries": json.dumps({"q": {"query": "1961-08-24"}})}
    assert steward.client.post(steward.url("reconcile"), queries).status_code == 403
    right, wrong = (steward.post("match", values={"name": "Tilney", "city": guess}) for guess in (OTHER, TYPED))
    assert right == wrong
    assert steward.post("match", values={"name": "Tilney", "city": "York"})["items"][0]["values"]["iban"] == MASK


def test_nobody_writes_a_mask_and_only_who_sees_a_column_changes_it(planted):
    scene, steward = planted.scene, planted.steward
    path = f"entities/{scene.ids()['1']}/override"
    assert "a mask" in planted.owner.post(path, 409, values={"iban": {"typed": MASK, "reason": "As read"}})["detail"]
    for choice in ({"typed": TYPED}, {"typed": ""}, {}):
        steward.post(path, 403, values={"iban": choice})
    assert scene.override("1", iban=TYPED).status_code == 403
    steward.post("violations/corrections", 403, column="iban", value=OLD, typed=TYPED)
    form = scene.steward.get(scene.url("override", scene.ids()["1"]))
    assert [row.column for row in form.context["rows"]] == ["name", "city", "id"]
    scene.override("1", city="Bradford")
    assert (list(Override.objects.values_list("column", flat=True)), scene.golden("1")["iban"]) == (["city"], OLD)


def test_a_masked_change_of_account_waits_for_someone_who_sees_it(planted):
    scene, steward = planted.scene, planted.steward
    planted.load(CHANGED)
    task = steward.post("tasks/next?queue=guarded")
    for accept in (True, False):
        refusal = steward.post(f"tasks/{task['id']}/answer", 409, accept=accept, seen=task["seen"])
        assert "masked for you" in refusal["detail"]
    page = text(scene.steward.get(scene.url("guarded")))
    assert ("Accept the new" in page, "Skip" in page, "can decide: iban" in page) == (False, True, True)
    assert "Check the changes" not in text(scene.steward.get(scene.url("campaign")))
    planted.protect(people={"sensitive": ["steward"]})
    steward.post(f"tasks/{task['id']}/answer", accept=True, seen=task["seen"])
    assert scene.golden("1")["iban"] == NEW


def report_on(caller, content):
    sent = caller.client.post(caller.url("imports"), {"file": SimpleUploadedFile("labels.csv", content.encode())})
    work()
    return caller.get(f"imports/{sent.json()['id']}")["report"]


@pytest.mark.parametrize("shape", ["csv", "talend"])
def test_masked_labels_can_be_imported_again_by_anyone(planted, shape):
    planted.protect(people={"export": ["steward"]})
    done = planted.owner.post("decisions", 201, pairs=[pair("3", "4", verdict="match")])
    masked, plain = (
        body(one.client.get(one.url("exports/labels"), {"format": shape})) for one in (planted.steward, planted.owner)
    )
    assert not [digest for digest in re.findall(r"v[0-9a-f]{12}", plain) if digest in masked]
    planted.owner.post(f"actions/{done['action']}/undo", 204)
    assert [report_on(one, masked)["new"] for one in (planted.steward, planted.owner)] == [1, 1]


def test_an_import_does_not_tell_a_right_guess_from_a_wrong_one(planted):
    def outcomes(caller):
        files = (f"id,iban,PAIR_ID,LABEL\n3,{guess},1,\n5,,1,NO\n" for guess in (OTHER, NEW))
        return [report_on(caller, one)["new"] for one in files]

    assert (outcomes(planted.owner), outcomes(planted.steward)) == ([1, 0], [1, 1])


def test_exporting_is_a_right_apart_from_seeing(planted):
    scene, steward = planted.scene, planted.steward
    pages = [scene.url(f"export-{name}") for name in ("golden", "crosswalk", "relations", "labels", "sample", "log")]
    paths = ["changes", "entities", "exports/labels"]
    paths += [f"exports/{name}.csv" for name in ("golden", "crosswalk", "relations", "log")]

    def statuses():
        responses = [*map(scene.steward.get, pages), *(steward.client.get(steward.url(path)) for path in paths)]
        return {one.status_code for one in responses}

    planted.protect(people={"sensitive": ["steward"]})
    assert (statuses(), scene.steward.get(scene.url("output", 1, "golden")).status_code) == ({403}, 403)
    assert "exports/golden" not in body(scene.steward.get(scene.url("campaign")))
    planted.protect(people={"sensitive": [], "export": ["steward"]})
    assert statuses() == {200}
    assert {row["iban"] for row in rows(scene.steward.get(pages[0]))} == {"", MASK}
    assert "no role" in planted.protect(422, people={"export": ["outsider"]})["detail"]
    assert "no column" in planted.protect(422, columns={"ibna": True})["detail"]


def test_the_log_has_who_saw_or_exported_which_columns_and_no_value(planted):
    scene, entity_id = planted.scene, planted.scene.ids()["3"]
    checker = scene.member("validator", "checker")
    for client in (checker, checker, scene.steward):
        client.get(scene.url("entity", entity_id))
    checker.get(scene.url("dashboard"))
    checker.get(scene.url("export-golden"))
    planted.owner.get(f"entities/{scene.ids()['5']}")
    every = "born, iban, remark, ssn"
    assert [(one["by"], one["what"], one["after"]) for one in planted.steward.get("log", event="reveal")["items"]] == [
        ("checker", f"Saw sensitive values at {scene.url('entity', entity_id)}", every),
        ("checker", "Exported sensitive values in the golden records", every),
        ("owner", "Read sensitive values by get_entity, with the token “tests”", "born"),
    ]
    assert not traces_in(scene.owner.get(scene.url("log")))


def test_a_sensitive_column_is_not_proposed_as_the_key_and_an_owner_who_chooses_one_is_told(planted):
    scene = planted.scene
    address = scene.upload("national id,name\n536-90-4399,Ada\n457-55-5462,Ada\n", "hr.csv", "?into=0")
    assert not scene.owner.get(address).context["found"].key
    assert "is a source's key" not in text(scene.owner.get(scene.url("protection")))
    planted.protect(columns={"id": True})
    assert "id is a source's key" in text(scene.owner.get(scene.url("protection")))
