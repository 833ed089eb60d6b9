from datetime import timedelta

import pytest

from matching.core import InputError
from stewardship.campaigns.access import access_to
from stewardship.jobs.models import Job
from stewardship.notices.models import Mail, Notice
from stewardship.review.assignments import assign, set_due
from stewardship.schedules.changes import set_schedule
from stewardship.tasks import STEP_HANDLERS
from tests.stewardship.api.caller import Caller
from tests.stewardship.notices.telling import heard, tell
from tests.stewardship.scene import text
from tests.stewardship.schedules.nights import COPIES, Nightly, settle

HEADER = "id,name,street,city,phone,note\n"


@pytest.fixture
def hook(admin, receiver):
    return lambda *topics: admin.post("/webhooks", 201, url=receiver.url, topics=topics)


def test_failures_are_told_once_to_owners_without_the_values_in_their_errors(clock, matched, hook, receiver, inbox):
    hook("failed")

    def fail(attempt):
        raise InputError("Zanzibar Quill cannot be read.")

    load = matched.change(HEADER + "Zanzibar,A,,,,\nZanzibar,B,,,,")
    run = matched.run(handlers=STEP_HANDLERS | {"update": fail})
    assert Job.objects.filter(error__contains="Zanzibar").count() == 2
    tell()
    tell()
    ours = {"campaign": matched.campaign.pk}
    assert heard(receiver) == [("load.failed", ours | {"load": load.pk}), ("run.failed", ours | {"run": run.number})]
    assert [(mail["To"], mail["Subject"]) for mail in inbox.mails] == [
        ("owner@example.com", f"Suppliers: Load {load.pk} failed"),
        ("owner@example.com", "Suppliers: Run 2 failed"),
    ]
    assert matched.url("run", 2) in inbox.mails[1].get_content()
    assert not any("Zanzibar" in mail.get_content() for mail in inbox.mails)


def test_a_night_that_waits_or_cannot_be_written_is_told(clock, scene, tmp_path, hook, receiver, inbox):
    nightly, ours = Nightly(scene, tmp_path, clock), {"campaign": scene.campaign.pk}
    hook("failed", "waiting")
    assert nightly.night("DROP TABLE golden", "CREATE TABLE golden (theirs)").outcome == "failed"
    tell()
    nightly.night(COPIES)
    tell()
    (load,) = nightly.night("DELETE FROM suppliers WHERE id > 2").load_ids
    tell()
    assert heard(receiver) == [
        ("write.failed", ours | {"destination": scene.campaign.destinations.get().pk}),
        ("run.waiting", ours | {"run": 2, "merges": 4, "splits": 0, "most_merges": 2, "most_splits": 2}),
        ("load.waiting", ours | {"load": load, "risks": {"removal": 9}}),
    ]
    assert "Merges: 4 (limit 2)" in inbox.mails[1].get_content()
    assert scene.url("preview", load) in inbox.mails[2].get_content()


@pytest.mark.parametrize("is_seen_first", [True, False])
def test_an_outage_is_told_once_whether_or_not_it_has_caught_up(clock, scene, hook, receiver, inbox, is_seen_first):
    hook("missed")
    set_schedule(scene.campaign, "main", None, when="every hour", stages=["load"])
    clock.move(hours=1, minutes=10)
    settle()
    tell()
    assert not receiver.requests
    clock.move(hours=2, minutes=20)
    if is_seen_first:
        tell()
    settle()
    tell()
    ((kind, data),) = heard(receiver)
    assert (kind, data["missed"], data["due_at"][11:16], len(inbox.mails)) == ("schedule.missed", 2, "02:00", 1)


@pytest.mark.services
def test_changed_entities_are_gathered_and_lead_to_the_feed(clock, matched, hook, receiver, admin):
    hook("changed")
    tell()
    ours = {"campaign": matched.campaign.pk}
    assert heard(receiver) == [("entities.changed", ours | {"new": 6, "changed": 0, "removed": 0, "cursor": "1-"})]
    before = matched.ids()
    for pair in ("34", "56"):
        matched.decide(*pair, "match")
        tell()
    assert not receiver.requests
    clock.move(minutes=1)
    tell()
    ((_, data),) = heard(receiver)
    assert (data["new"], data["changed"], data["removed"]) == (0, 2, 2)
    fed = admin.get("changes", cursor=data["cursor"])["items"]
    assert {one["entity_id"] for one in fed} == {before[key] for key in "3456"}


@pytest.mark.services
def test_a_days_tasks_come_as_one_message(clock, matched, hook, receiver, inbox):
    hook("assigned", "overdue")
    Caller(matched.teammate.user, matched.campaign).post("notices", method="PUT", topics=["changed"])
    owner, (first, second) = access_to(matched.campaign.pk, matched.owner.user), matched.campaign.tasks.order_by("pk")
    for task in (first, second):
        assign(matched.campaign.tasks.filter(pk=task.pk), [matched.steward.user], owner)
        clock.move(hours=1)
        tell()
    set_due(matched.campaign.tasks.filter(pk=first.pk), clock.now.date() - timedelta(days=1), owner)
    assert not inbox.mails
    clock.move(hours=5)
    tell()
    clock.move(hours=5)
    tell()
    one = {"campaign": matched.campaign.pk, "count": 1, "assignees": {"steward": 1}}
    assert heard(receiver) == [("tasks.assigned", one), ("tasks.assigned", one), ("tasks.overdue", one)]
    said = {mail["To"]: " ".join(mail.get_content().split()) for mail in inbox.mails}
    assert len(inbox.mails) == 3
    assert "Suppliers Tasks newly assigned to you: 2 Your overdue tasks: 1 /" in said["steward@example.com"]
    assert "Suppliers All overdue tasks: 1 /" in said["owner@example.com"]
    assert "Suppliers Entities: 6 new, 0 changed" in said["teammate@example.com"]

    clock.move(days=1)
    tell()
    assert "Suppliers Your overdue tasks: 1 /" in " ".join(inbox.to("steward")[1].get_content().split())
    assert len(inbox.to("teammate")) == 1


def test_each_person_chooses_within_their_role(clock, scene, admin, inbox):
    name = str(scene.campaign.pk)
    assert "run or write-back failed" not in text(scene.steward.get("/notices/"))
    Caller(scene.steward.user, scene.campaign).post("notices", 422, "PUT", topics=["failed"])
    assert admin.get("notices") == {"topics": []}
    admin.browser.post("/notices/", {"shown": name, name: ["failed"]})
    scene.owner.post("/notices/", {"shown": name, name: ["missed"]})
    demoted = scene.member("owner", "demoted")
    demoted.post("/notices/", {"shown": name, name: ["failed"]})
    type(demoted.user).objects.filter(username="demoted").update(email="demoted@example.com")
    scene.campaign.members.filter(user=demoted.user).update(role="viewer")
    scene.run()
    tell()
    assert [mail["To"] for mail in inbox.mails] == ["root@example.com"]


def test_mail_is_tried_again_and_a_name_stays_in_its_header(clock, scene, inbox):
    scene.campaign.name = "Suppliers\nBcc: other@example.com"
    scene.campaign.save()
    scene.run()
    inbox.reply = "451 Try later"
    tell()
    assert "pending The mail server refused it (451)" in text(scene.owner.get("/notices/"))
    inbox.reply = "250 OK"
    clock.move(seconds=6)
    tell()
    assert [mail["Subject"] for mail in inbox.mails] == ["Suppliers Bcc: other@example.com: Run 1 failed"]
    assert list(Mail.objects.values_list("status", "body")) == [("delivered", "")]


def test_without_a_mail_server_nothing_piles_up(scene):
    scene.owner.user.email = "owner@example.com"
    scene.owner.user.save()
    scene.run()
    tell()
    assert (Notice.objects.get().kind, Mail.objects.count()) == ("run.failed", 0)
    assert "has no mail server" in text(scene.owner.get("/notices/"))
