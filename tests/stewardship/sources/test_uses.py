import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import matching
from stewardship.campaigns.models import Campaign
from tests.matching.autoconfig.exports import cluttered, customers, keys_of, suppliers
from tests.matching.examples import frame
from tests.stewardship.api.caller import Caller
from tests.stewardship.scene import signed_in, text, work


def confirm_as_shown(scene, name, frame, **changes):
    """Send the preview's form as a browser would."""
    address = scene.upload(frame.write_csv(), f"{name}.csv")
    form = scene.owner.get(address).context["form"]
    response = scene.owner.post(address, {field.name: field.value() or "" for field in form} | changes)
    assert response.status_code == 302, text(response)
    work()
    return form


def send_by_api(scene, name, frame):
    upload = SimpleUploadedFile(f"{name}.csv", frame.write_csv().encode())
    Caller(scene.owner.user, scene.campaign).upload(file=upload, source=name, key=frame.columns[0])
    work()


def in_the_files_own_terms(rules, exports):
    """Each field's type and the headers that it reads in each file, whichever file gave the shared names."""

    def own(source, field):
        shared = {rules.source(source).rename.get(column, column): column for column in exports[source].columns}
        return [shared[name] for name in field.read_from if name in shared]

    return [(field.type, *(own(source, field) for source in exports)) for field in rules.fields]


@pytest.mark.parametrize(
    ("make", "send", "step"),
    [
        (customers, confirm_as_shown, 1),
        (customers, send_by_api, -1),
        (suppliers, send_by_api, 1),
        (suppliers, confirm_as_shown, -1),
    ],
)
def test_the_browser_and_the_api_reach_the_rules_of_the_command_line_in_either_order(scene, make, send, step):
    exports = make(90)
    for name in list(exports)[::step]:
        send(scene, name, exports[name])
    stored, direct = scene.campaign.latest_rule_set().rules, matching.match(exports, id_column=keys_of(exports)).rules
    assert in_the_files_own_terms(stored, exports) == in_the_files_own_terms(direct, exports)
    assert len(stored.blocking.passes) == len(direct.blocking.passes)
    if step == 1:
        assert stored.model_dump(exclude={"sources"}) == direct.model_dump(exclude={"sources"})


def test_the_preview_says_how_each_column_is_used_and_why_some_are_not(scene):
    exports = customers(90)
    confirm_as_shown(scene, "club", exports["club"])
    said = text(scene.owner.get(scene.upload(cluttered(exports["shop"]).write_csv(), "shop.csv")))
    assert "It names the record. It is compared with Vorname and Nachname of the other sources." in said
    assert "It is an amount, which says nothing about who is who." in said
    assert "It identifies the record within its source." in said


def test_a_chosen_use_holds_through_the_next_proposal(scene):
    exports = suppliers(30)
    confirm_as_shown(scene, "erp", exports["erp"], **{"use-6": "national_id", "use-4": "unused"})
    form = confirm_as_shown(scene, "ledger", exports["ledger"])
    assert form["use-1"].value() == "national_id"
    types = {field.name: field.type for field in scene.campaign.latest_rule_set().rules.fields}
    assert types["FISCAL"] == "national_id"
    assert "LOC" not in types


def test_under_written_rules_the_preview_tells_what_they_do(matched):
    response = matched.owner.get(matched.upload("id,name,street,city,phone,note\n1,Acme,1 Mill Lane,York,,\n", "x.csv"))
    assert "note" in text(response).partition("No field of the rules reads it.")[0][-200:]
    assert "use-1" not in response.context["form"].fields


def test_what_one_entity_is_is_asked_once_in_words_that_fit_the_file(scene):
    exports = customers(30)
    first = confirm_as_shown(scene, "club", exports["club"], entity="household")
    assert [value for value, _ in first.fields["entity"].choices] == ["person", "household"]
    assert "entity" not in confirm_as_shown(scene, "shop", exports["shop"]).fields
    assert scene.campaign.latest_rule_set().rules.entity == "household"


@pytest.mark.parametrize(("entity", "proposed"), [("legal_entity", "legal_entity"), ("household", None)])
def test_the_api_takes_the_entity_with_the_campaign_and_proposals_follow_it_where_it_fits(scene, entity, proposed):
    scene.owner = signed_in("root", is_superuser=True)
    made = Caller(scene.owner.user, scene.campaign).post("/campaigns", 201, name="New", entity=entity)
    scene.campaign = Campaign.objects.get(pk=made["id"])
    send_by_api(scene, "erp", suppliers(30)["erp"])
    assert scene.campaign.latest_rule_set().rules.entity == proposed


def test_a_title_stands_for_its_column_in_review_and_on_an_entitys_page_but_not_in_exports(matched):
    matched.owner.post(matched.url("column-titles"), {"title of phone": "<b>Switchboard"})
    assert "<b>Switchboard" in text(matched.steward.get(matched.url("review")))
    assert "<b>Switchboard" in text(matched.steward.get(matched.url("entity", matched.ids()["1"])))
    assert "phone" in matched.export("golden")[0]
    matched.owner.post(matched.url("column-titles"), {"title of phone": ""})
    assert "Switchboard" not in text(matched.steward.get(matched.url("review")))


def test_a_field_of_several_columns_takes_their_titles(scene):
    confirm_as_shown(scene, "erp", suppliers(30)["erp"], **{"title-1": "Supplier"})
    campaign = Campaign.objects.get(pk=scene.campaign.pk)
    assert campaign.title_of(campaign.latest_rule_set().rules.fields[0].name) == "Supplier"


def test_only_an_owner_gives_titles(matched):
    assert matched.steward.post(matched.url("column-titles"), {"title of phone": "x"}).status_code == 403


def test_a_list_of_contacts_can_be_matched_for_its_companies_or_its_people(scene):
    contacts = frame("""
        id,Company,Contact,Phone
        1,Brightwell Pumps Ltd,Alan Reeve,0121 496 0311
        2,Oakum Marine plc,Tessa Hart,023 9496 0870
        3,Pellam Foods Ltd,Ian Moss,0117 496 0452
    """)
    form = confirm_as_shown(scene, "contacts", contacts, entity="person")
    assert [value for value, _ in form.fields["entity"].choices] == ["site", "legal_entity", "person", "household"]
    assert scene.campaign.latest_rule_set().rules.fields[0].name == "Contact"
