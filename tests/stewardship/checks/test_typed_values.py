from tests.stewardship.browser_forms import form_with
from tests.stewardship.checks.suppliers import NEW, OLD
from tests.stewardship.entities.correcting import entry, opened, send
from tests.stewardship.scene import text, work
from tests.stewardship.traces import traces

REASON = "Confirmed by the consulate"


def test_a_value_that_is_not_of_its_columns_type_needs_a_reason_which_is_kept_logged_and_erased(suppliers, storage):
    scene, form = suppliers.scene, opened(suppliers.scene, "1")
    refused = send(scene, form, entry(form, "country", typed="Atlantis") | entry(form, "iban", typed="not an iban"))
    assert "It is not an IBAN." in text(refused) and "It is not a country." in text(refused)
    assert (scene.golden("1")["country"], suppliers.iban()) == ("GB", OLD)

    form = form_with(refused, "column")
    reason = {f"reason-{form.values['column'].index('country')}": REASON}
    assert send(scene, form, entry(form, "iban", typed=NEW) | reason).status_code == 302
    assert (scene.golden("1")["country"], suppliers.iban()) == ("Atlantis", NEW)
    for address in (scene.url("entity", scene.ids()["1"]), scene.url("log")):
        assert f"a check: {REASON}" in text(scene.steward.get(address))
    scene.posted(scene.owner, scene.url("erase", scene.record("1").pk), {})
    assert traces([REASON, "Atlantis"], storage) == set()


def test_the_api_checks_types_and_constraints(suppliers):
    address = f"entities/{suppliers.scene.ids()['1']}/override"
    suppliers.demand(city={"required": True}, note={"allowed": ["Net 30"]})
    for column, typed, fault in (
        ("vat_number", "DE136695977", "not a VAT number"),
        ("city", "", "required"),
        ("note", "Net 45", "not one of: Net 30"),
    ):
        assert fault in suppliers.api.post(address, 409, values={column: {"typed": typed, "reason": " "}})["detail"]
        suppliers.api.post(address, values={column: {"typed": typed, "reason": REASON}})
        assert suppliers.scene.golden("1")[column] == typed
    assert suppliers.violations() == []


def test_a_golden_task_checks_the_stewards_value_and_shows_the_validator_its_reason(suppliers):
    scene, validator = suppliers.scene, suppliers.scene.member("validator")
    suppliers.load({"2": {"country": "IE"}})
    scene.configure(needs_validation="on")
    scene.steward.post(scene.url("ask", scene.ids()["1"]), {"kind": "golden"})
    question, typed = scene.ask(page="golden"), {"column": "country", "choice-0": "typed", "typed-0": "Atlantis"}
    assert "It is not a country." in text(scene.answer(question, "confirm", **typed))
    scene.answer(question, "confirm", **typed, **{"reason-0": REASON})
    form = form_with(validator.get(scene.url("validation")), "column")
    assert form.values[f"reason-{form.values['column'].index('country')}"] == [REASON]
    form.send(validator, {"answer": "confirm"})
    work()
    assert scene.campaign.overrides.values_list("value", "reason").get(column="country") == ("Atlantis", REASON)
