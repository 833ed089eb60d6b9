import pytest

from stewardship.campaigns.access import access_to
from stewardship.checks.corrections import Correction, correct_like_values
from stewardship.checks.models import Violation
from stewardship.entities.models import Override
from stewardship.review.answers import undo
from tests.stewardship.browser_forms import form_with
from tests.stewardship.checks.suppliers import NEW
from tests.stewardship.scene import text, work
from tests.stewardship.transactions import written_rows


def countries(suppliers, keys):
    return [suppliers.scene.golden(key)["country"] for key in keys]


@pytest.mark.services
def test_the_queue_follows_constraints_runs_and_decisions(suppliers):
    scene = suppliers.scene
    suppliers.demand(country={"required": True, "valid": True})
    assert suppliers.violations() == [("3", "country"), ("4", "country"), ("5", "country")]
    groups = suppliers.api.get("violations/groups")["items"]
    assert sorted((one["count"], one["faults"]) for one in groups) == [
        (1, ["A value is required."]),
        (2, ["It is not a country."]),
    ]
    suppliers.load({"4": {"country": "FR"}, "9": {"name": "Newcomer", "country": "Mordor"}})
    scene.split("2")
    scene.override("3", country="DE")
    assert [key for key, _ in suppliers.violations()] == ["2", "5", "9"]
    assert Violation.objects.count() == 3
    suppliers.demand(country={})
    assert not Violation.objects.exists()


def test_an_owner_sets_a_constraint_and_a_steward_corrects_like_values_at_once_and_undoes_that(suppliers):
    scene, address = suppliers.scene, suppliers.scene.url("checked-column") + "?column=country"
    assert "cannot be read" in text(scene.owner.post(address, {"pattern": "(?<=a)b"}))
    scene.posted(scene.owner, address, {"valid": "on"})
    assert "country Country passes valid" in text(scene.owner.get(scene.url("checked-columns")))
    assert "It is not a country." in text(scene.steward.get(scene.url("entity", scene.ids()["3"])))
    (group,) = scene.steward.get(scene.url("checks")).context["groups"]
    form = form_with(scene.steward.get(scene.url("like-values", group.first.pk)), "like")
    assert "give a reason" in text(form.send(scene.steward, {"typed": "Atlantis", "do": "correct"}))
    form.send(scene.steward, {"typed": "NZ", "do": "correct"})
    assert suppliers.violations() == []
    work()
    suppliers.load({}, full=True)
    assert (countries(suppliers, "134"), suppliers.violations()) == (["GB", "NZ", "NZ"], [])
    scene.undo_last()
    assert (countries(suppliers, "34"), len(suppliers.violations())) == (["Narnia", "narnia "], 2)


def test_some_are_kept_for_a_reason_and_a_stale_count_or_one_account_for_all_is_refused(suppliers):
    suppliers.demand(country={"valid": True}, iban={"required": True})
    like, ids = {"column": "country", "value": "NARNIA"}, suppliers.scene.ids()
    suppliers.api.post("violations/corrections", 409, **like, typed="NZ", count=1)
    suppliers.api.post("violations/corrections", 409, **like)
    suppliers.api.post("violations/corrections", 409, column="iban", value="", typed=NEW)
    suppliers.api.post("violations/corrections", **like, reason="A test account", entity_ids=[ids["3"]])
    assert [one["entity_id"] for one in suppliers.api.get("violations", **like)["items"]] == [ids["4"]]
    assert countries(suppliers, "3") == ["Narnia"]


def test_where_answers_need_a_validator_so_does_a_correction(suppliers):
    suppliers.demand(country={"valid": True})
    suppliers.scene.configure(needs_validation="on")
    suppliers.api.post("violations/corrections", 403, column="country", value="Narnia", typed="NZ")


@pytest.mark.services
def test_no_transaction_grows_with_the_entities_and_a_failure_halfway_corrects_none(suppliers, monkeypatch):
    scene, keys = suppliers.scene, [f"n{at}" for at in range(30)]
    suppliers.load({key: {"name": f"Firm {key}", "city": key, "country": "Narnia"} for key in keys})
    access, correction = access_to(scene.campaign.pk, scene.steward.user), Correction("country", "Narnia", "NZ")
    with written_rows(10) as transactions:
        suppliers.demand(country={"valid": True})
        with monkeypatch.context() as failing:
            failing.setattr("stewardship.checks.corrections.in_the_log", lambda _: 1 / 0)
            with pytest.raises(ZeroDivisionError):
                correct_like_values(correction, access)
        assert (len(suppliers.violations()), Override.objects.count()) == (32, 0)
        action = correct_like_values(correction, access)
        work()
        assert {row["country"] for row in scene.export("golden")} == {"GB", "NZ", ""}
        undo(action, access)
        work()
    assert len(suppliers.violations()) == 32
    assert transactions.largest.rows <= 15, transactions.largest
