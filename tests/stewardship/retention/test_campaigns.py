import pytest
from django.db import connection

from stewardship.audit.models import Entry
from stewardship.campaigns.changes import create_campaign
from stewardship.retention import campaigns
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import signed_in, text, work
from tests.stewardship.traces import table_rows

KEPT = {"audit_entry", "django_session", "sqlite_stat1"}


def held(storage):
    rows = {(table, repr(row)) for table, rows in table_rows() if table not in KEPT for row in rows}
    return rows | {path for path in storage.rglob("*") if path.is_file()}


@pytest.mark.services
def test_deleting_takes_all_of_a_campaign_and_nothing_of_another(matched, storage):
    before, doomed = held(storage), create_campaign("Old", matched.owner.user)
    matched.campaign = doomed
    matched.matched()
    matched.decide("3", "4", "match", matched.owner)
    matched.undo(matched.owner)
    matched.decide("5", "6", "distinct", matched.owner)
    matched.load(SUPPLIERS.replace("Vance", "Vane"))
    matched.run()
    matched.owner.post(matched.url("erase", matched.record("2").pk))
    matched.upload(SUPPLIERS)
    assert "Nothing was deleted" in text(matched.owner.post(matched.url("removal"), {"name": "Suppliers"}))

    matched.owner.post(matched.url("removal"), {"name": "Old"})
    assert matched.owner.get(matched.url("campaign")).status_code == 404
    work()
    connection.check_constraints()
    assert held(storage) == before
    told = Entry.objects.filter(campaign_id=doomed.pk, event="campaign").order_by("pk").values_list("what", flat=True)
    assert list(told) == ["Created the campaign Old", "Deleted the campaign Old"]
    assert "Deleted the campaign Old" in text(signed_in("root", is_superuser=True).get("/log/"))


def test_a_deletion_that_fails_can_only_be_tried_again(matched, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(campaigns, "delete_rows", lambda *_: 1 / 0)
        matched.owner.post(matched.url("removal"), {"name": "Suppliers"})
        work()
    assert "failed partway" in text(matched.owner.get(matched.url("removal")))
    assert "cannot be restored" in text(matched.owner.post(matched.url("archive"), {"restore": ""}, follow=True))
    matched.owner.post(matched.url("removal"), {"name": "Suppliers"})
    work()
    assert matched.owner.get(matched.url("campaign")).status_code == 404


@pytest.mark.services
def test_an_archived_campaign_is_read_but_not_changed_until_it_is_restored(matched):
    matched.owner.post(matched.url("archive"))
    assert "Archived on" in text(matched.steward.get(matched.url("campaign")))
    assert matched.owner.post(matched.url("start-run")).status_code == 403
    assert matched.decide("3", "4", "match").status_code == 403
    assert matched.groups() == ["1+2"]
    matched.owner.post(matched.url("archive"), {"restore": ""})
    matched.decide("3", "4", "match")
    assert matched.groups() == ["1+2", "3+4"]
    changes = Entry.objects.filter(event="campaign").order_by("pk").values_list("before", "after")
    assert list(changes) == [("in use", "archived"), ("archived", "in use")]
