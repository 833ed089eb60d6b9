import pytest

from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import rows


@pytest.mark.services
def test_entities_are_paged_searched_and_looked_up_by_record(matched, api):
    viewer, ids, after, seen = api(matched.member("viewer")), matched.ids(), "", []
    while after is not None:
        page = viewer.get("entities", limit=4, after=after)
        seen, after = seen + [one["id"] for one in page["items"]], page["next"]
    assert seen == sorted(set(ids.values()))
    (found,) = viewer.get("entities", q="norcross")["items"]
    assert ([one["key"] for one in found["members"]], found["values"]["note"]) == (["1", "2"], "prefers post")
    answers = viewer.post("crosswalk", records=[{"key": "2"}, {"source": "crm", "key": "2"}])["items"]
    assert [one and one["entity_id"] for one in answers] == [ids["2"], None]


def test_a_key_that_two_sources_have_needs_its_source(matched, api):
    matched.load(SUPPLIERS, source="crm")
    matched.run()
    assert "Give the source" in api(matched.steward).post("crosswalk", 422, records=[{"key": "2"}])["detail"]


@pytest.mark.services
def test_a_copy_that_follows_the_feed_stays_equal_to_the_entities(matched, api):
    steward, copy, redirects, cursor = api(matched.steward), {}, {}, {}

    def follow():
        count, more = 0, True
        while more:
            page = steward.get("changes", limit=2, **cursor)
            cursor["cursor"], more, count = page["cursor"], page["has_more"], count + len(page["items"])
            for change in page["items"]:
                copy[change["entity_id"]], redirects[change["entity_id"]] = change["entity"], change["redirects_to"]
        assert list(filter(None, map(copy.get, sorted(copy)))) == steward.get("entities")["items"]
        return count

    assert (follow(), follow()) == (6, 0)
    ids = matched.ids()
    merge = steward.post(f"entities/{ids['3']}/merge", entity_id=ids["7"])
    assert follow() == 2
    (retired,) = {ids["3"], ids["7"]} - {matched.ids()["3"]}
    assert redirects[retired] == steward.get(f"entities/{retired}")["id"] == matched.ids()["3"]
    steward.post(f"actions/{merge['action']}/undo", 204)
    steward.post(f"entities/{ids['1']}/split", key="2")
    steward.post(f"entities/{ids['5']}/override", values={"city": {"typed": "Hessle"}})
    assert follow() == 5
    assert copy[ids["5"]]["values"]["city"] == "Hessle"
    matched.load(SUPPLIERS.rsplit("\n", 2)[0].replace("01904 496012", "01904 496013"))
    matched.run()
    assert follow() == 2
    assert (copy[ids["7"]], redirects[ids["7"]]) == (None, None)


def test_one_record_is_matched_without_being_stored(matched, api):
    viewer = api(matched.member("viewer"))
    values = {
        "name": "Oakes Timber Ltd",
        "street": "9 Dock Rd",
        "city": "HULL",
        "phone": "+44 1482 496000",
        "note": None,
    }
    found = viewer.post("match", values=values)["items"]
    assert [(one["key"], one["score"], one["band"]) for one in found] == [("5", 1, "merge"), ("6", 0.75, "review")]
    assert (found[0]["entity_id"], found[1]["similarity"]["name"]) == (matched.ids()["5"], 0)
    assert "no column 'town'" in viewer.post("match", 422, values={"town": "Hull"})["detail"]
    assert "There are: erp" in viewer.post("match", 422, values=values, source="crm")["detail"]
    assert len(matched.ids()) == 7


def test_exports_keep_values_exactly(scene, api):
    assert "no results yet" in api(scene.steward).get("exports/golden.csv", 409)["detail"]
    scene.matched(SUPPLIERS.replace("01225 496777", "+44 1225 496777"))
    steward = api(scene.steward)
    assert "+44 1225 496777" in [row["phone"] for row in rows(steward.client.get(steward.url("exports/golden.csv")))]
    assert rows(steward.client.get(steward.url("exports/crosswalk.csv"))) == scene.export("crosswalk")
