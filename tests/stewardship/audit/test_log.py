import pytest

from tests.stewardship.scene import rows, text


def exported(scene, **filters):
    return rows(scene.owner.get(scene.url("export-log"), filters))


def test_decisions_overrides_and_undos_are_logged_with_who_before_and_after(matched):
    matched.decide("3", "4", "match", matched.teammate)
    matched.undo(matched.teammate)
    matched.override("7", city="Wells")
    decisions = [(row["by"], row["before"], row["after"]) for row in exported(matched, event="decision")]
    assert decisions == [("teammate", "", "match"), ("teammate", "match", "")]
    (override,) = exported(matched, event="override")
    assert (override["by"], override["entity_id"]) == ("steward", matched.ids()["7"])
    assert "Exported the audit log" in text(matched.steward.get(matched.url("log")))


@pytest.mark.services
def test_the_log_is_filtered_by_person_and_by_record(matched):
    matched.decide("3", "4", "match", matched.teammate)
    matched.label([("5", "6", "distinct")])
    assert [row["after"] for row in exported(matched, by="teammate", event="decision")] == ["match"]
    assert [row["after"] for row in exported(matched, about="6")] == ["distinct"]
