import polars as pl
import pytest

from stewardship.runs.files import RunFiles
from tests.stewardship.api.caller import Caller
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import text

pytestmark = pytest.mark.services


def found(scene, wanted):
    """The names that the API lists, after checking that the page lists the same."""
    items = Caller(scene.steward.user, scene.campaign).get("entities", q=wanted)["items"]
    rows = scene.steward.get(scene.url("entities"), {"q": wanted}).context["rows"]
    assert [row[0].entity_id for row in rows] == [item["id"] for item in items]
    return [item["values"]["name"] for item in items]


def test_a_typing_error_and_another_form_of_a_phone_number_are_forgiven(matched):
    assert found(matched, "Vance Medcial") == found(matched, "+44 (0)1225 496777") == ["Vance Medical"]
    assert found(matched, "0007") == ["Vance Medical"]


def test_near_hits_follow_exact_ones_and_are_marked(matched):
    matched.override("7", name="Joiners Hall")
    assert found(matched, "joiners") == ["Joiners Hall", "Oakes Joinery"]
    assert found(matched, "joinery") == ["Oakes Joinery", "Joiners Hall"]
    assert Caller(matched.steward.user, matched.campaign).get("entities", q="joinery")["exact"] == 1
    page = text(matched.steward.get(matched.url("entities"), {"q": "joinery"}))
    assert page.count("similar") == 1 and page.index("Oakes Joinery") < page.index("similar")


def test_an_id_in_lower_case_leads_to_its_entity(matched):
    entity_id = matched.ids()["7"]
    assert matched.steward.get(matched.url("entity", entity_id.lower())).url == matched.url("entity", entity_id)
    assert Caller(matched.steward.user, matched.campaign).get(f"entities/{entity_id.lower()}")["id"] == entity_id


@pytest.mark.parametrize("updated", [False, True])
def test_the_search_text_of_an_earlier_release_is_replaced(matched, updated):
    work = RunFiles(matched.campaign.runs.get()).work
    work.write("search", work.read("search").select(pl.col("record", "text")))
    if updated:
        matched.load(SUPPLIERS.replace("Hull", "Goole"))
        assert matched.run().changes
    assert found(matched, "Vnace") == ["Vance Medical"]
