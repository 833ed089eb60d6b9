import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from stewardship.labels.models import Label
from stewardship.limits import MAX_API_ITEMS
from tests.stewardship.api.caller import pair
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.scene import work


def file(content=SUPPLIERS):
    return SimpleUploadedFile("erp.csv", content.encode())


def test_a_job_loads_a_file_and_its_changes_sets_the_rules_and_runs(scene, api):
    owner = api(scene.owner)
    load = owner.upload(source="erp", key="id", file=file())
    work()
    assert owner.get(f"loads/{load['id']}")["counts"]["new"] == 7
    version = owner.post("rule-sets", 201, yaml=RULES, note="Four fields")
    assert "four fields" in owner.get(f"rule-sets/{version['number']}")["yaml"]
    owner.upload(source="erp", delta=True, file=file(SUPPLIERS.split("\n")[0] + "\n8,Wren,1 Kiln Yard,Ely,,\n"))
    number = owner.post("runs", 202)["number"]
    assert owner.get(f"runs/{number}")["summary"]["records"] == 8
    assert (owner.get("")["run"], owner.get("")["backlog"]["review"], scene.groups()) == (number, 2, ["1+2"])


@pytest.mark.services
def test_faults_in_files_and_rules_are_named_and_store_nothing(matched, api):
    owner = api(matched.owner)
    assert "is empty" in owner.upload(422, source="erp", file=file(""))["detail"]
    assert "its key column" in owner.upload(422, source="crm", file=file())["detail"]
    load = owner.upload(source="erp", file=file(SUPPLIERS + "7,Again,,,,\n"))
    work()
    assert "the key '7' is already on line 8" in owner.get(f"loads/{load['id']}")["error"]
    count = len(owner.get("rule-sets")["items"])
    assert "town" in owner.post("rule-sets", 422, yaml=RULES.replace("city", "town"))["detail"]
    assert len(owner.get("rule-sets")["items"]) == count


@pytest.mark.services
def test_posted_pairs_become_tasks_for_their_assignee_once(matched, api):
    owner, sent = api(matched.owner), {"pairs": [pair("7", "1"), pair("3", "4")], "assignee": "teammate"}
    first, again = (owner.post("tasks", 201, **sent, priority="high", due="2031-01-02")["tasks"] for _ in range(2))
    assert first == again
    assert [(one["left"]["key"], one["assignee"], one["due"]) for one in first] == [
        ("1", "teammate", "2031-01-02"),
        ("3", "teammate", "2031-01-02"),
    ]
    matched.run()
    assert len(owner.get("tasks", assignee="teammate", priority="high")["items"]) == 2
    matched.decide("1", "7", "match", matched.teammate)
    assert matched.groups() == ["1+2+7"]


def test_a_batch_with_a_fault_names_it_and_makes_no_task(matched, api):
    owner, good = api(matched.owner), pair("1", "7")
    for sent, cause in (
        ({"pairs": [good, pair("1", "70")]}, "pairs.1: the published results have no record 'erp 70'"),
        ({"pairs": [good, pair("1", "1")]}, "pairs.1: both sides are the same record"),
        ({"pairs": [good, pair("1", "a\0")]}, "pairs.1.right.key"),
        ({"pairs": [good, pair("1", "\ud800")]}, "pairs.1.right.key"),
        ({"pairs": [good], "assignee": "outsider"}, "'outsider' is not a steward"),
        ({"pairs": [good], "asignee": "steward"}, "asignee: Extra inputs"),
        ({"pairs": [good] * (MAX_API_ITEMS + 1)}, "at most 1000 items"),
    ):
        assert cause in owner.post("tasks", 422, **sent)["detail"]
    api(matched.steward).post("tasks", 403, pairs=[good], assignee="teammate")
    assert matched.campaign.tasks.count() == 2


@pytest.mark.services
def test_a_task_is_taken_answered_once_and_undone(matched, api):
    steward, teammate = api(matched.steward), api(matched.teammate)
    task = steward.post("tasks/next")
    assert teammate.post("tasks/next")["id"] != task["id"]
    api(matched.owner).post("tasks/next", 204)
    assert len({record["values"]["city"] for record in task["records"]}) == 1
    first, again = (steward.post(f"tasks/{task['id']}/answer", verdict="match", seen=task["seen"]) for _ in range(2))
    assert first == again
    assert "already answered" in teammate.post(f"tasks/{task['id']}/answer", 409, verdict="distinct")["detail"]
    assert len(matched.groups()) == 2
    teammate.post(f"actions/{first['action']}/undo", 403)
    steward.post(f"actions/{first['action']}/undo", 204)
    assert matched.groups() == ["1+2"]
    assert [one["verdict"] for one in steward.get("decisions")["items"]] == ["match", None]


def test_validation_and_blindness_hold_through_the_api(matched, api):
    matched.configure(needs_validation=True, double_percent=100)
    steward, teammate, path = (
        api(matched.steward),
        api(matched.teammate),
        f"tasks/{matched.question('3', '4')['task'].pk}",
    )
    steward.post("decisions", 403, pairs=[pair("3", "4", verdict="match")])
    steward.post(f"{path}/comments", 201, text="Surely")
    steward.post(f"{path}/answer", verdict="match")
    assert (teammate.get(path)["answers"], teammate.get(path)["comments"]) == ([], [])
    teammate.post(f"{path}/answer", verdict="distinct")
    assert not Label.objects.exists()
    api(matched.owner).post(f"{path}/validate", verdict="match")
    assert "3+4" in matched.groups()


@pytest.mark.services
def test_decisions_are_posted_all_or_none_and_read_in_pages(matched, api):
    steward = api(matched.steward)
    chain = [pair("3", "4", verdict="match"), pair("4", "5", verdict="match")]
    refusal = steward.post("decisions", 409, pairs=[*chain, pair("3", "5", verdict="distinct")])
    assert "erp 3 = erp 4 = erp 5" in refusal["detail"]
    assert not Label.objects.exists()
    steward.post("decisions", 201, pairs=[*chain, pair("5", "6", verdict="distinct")])
    assert (matched.groups(), steward.get("tasks")["items"]) == (["1+2", "3+4+5"], [])
    first = steward.get("labels", limit=2)
    rest = steward.get("labels", limit=2, after=first["next"])
    assert [one["left"]["key"] for one in first["items"] + rest["items"]] == ["3", "4", "5"]
    assert rest["next"] is None
    assert [one["score"] for one in steward.get("labels", verdict="distinct")["items"]] == [0.75]
    assert "limit" in steward.get("labels", 422, limit=10**6)["detail"]
