import io
from zipfile import ZipFile

import pytest

from tests.stewardship.api.caller import pair
from tests.stewardship.quality import audited
from tests.stewardship.scene import rows


def test_an_audit_is_drawn_answered_and_read(scene, api):
    scene.matched_copy(audited.SUPPLIERS, audited.RULES)
    owner = api(scene.owner)
    assert owner.get("quality")["current"]["estimated_precision"] is None
    assert owner.post("samples", 202, size=10_000, seed=7)["seed"] == 7
    audited.answer_sample(scene)
    found = owner.get("quality")
    assert found["sample"]["answered"] == found["sample"]["drawn"] > 0
    assert found["current"]["estimated_precision"]["value"] == pytest.approx(audited.true_rates(scene)[0])


def test_labels_are_exported_filtered_in_any_format(matched, api):
    steward = api(matched.steward)
    steward.post("decisions", 201, pairs=[pair("3", "4", verdict="match"), pair("1", "7", verdict="distinct")])
    address = steward.url("exports/labels")
    (row,) = rows(steward.client.get(address, {"format": "splink", "verdict": "match"}))
    assert (row["unique_id_l"], row["unique_id_r"]) == ("3", "4")
    zipped = ZipFile(io.BytesIO(b"".join(steward.client.get(address, {"split": "60/20/20"}))))
    assert zipped.namelist() == ["train.csv", "validation.csv", "test.csv"]
    assert "format: " in steward.get("exports/labels", 422, format="xml")["detail"]
