import io

import polars as pl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.matching.io.workbooks import workbook
from tests.stewardship.api.caller import Caller
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.joins.test_joins import OPTIONS
from tests.stewardship.quality.audited import take
from tests.stewardship.scene import text, work

FRAME = pl.read_csv(SUPPLIERS.encode(), infer_schema=False)
ROWS = [FRAME.columns, *FRAME.rows()]
TWO_SHEETS = workbook(Orders=[["order", "total"], ["A1", 5]], Suppliers=ROWS)


def saved_as(kind):
    if kind == "xlsx":
        return workbook(Suppliers=ROWS)
    getattr(FRAME, f"write_{kind}")(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize("kind", ["xlsx", "parquet", "ndjson"])
def test_the_same_rows_in_another_kind_of_file_change_nothing(scene, kind):
    scene.use()
    scene.load()
    assert scene.load(saved_as(kind)).report == "0 new, 0 changed, 7 unchanged, 0 removed"


def test_the_preview_asks_which_sheet_and_later_loads_keep_to_it(scene):
    scene.use()
    preview = scene.upload(TWO_SHEETS, "erp.xlsx")
    asked = scene.owner.get(preview)
    assert "several sheets with rows" in text(asked)
    assert b'<option value="Suppliers">' in asked.content
    scene.owner.post(scene.previewed(f"{preview}?sheet=Suppliers"), {"name": "erp", "key": "id"})
    work()
    api = Caller(scene.owner.user, scene.campaign)
    load = api.upload(source="erp", file=SimpleUploadedFile("erp.xlsx", TWO_SHEETS))
    work()
    assert api.get(f"loads/{load['id']}")["counts"]["unchanged"] == 7


def test_a_load_without_a_preview_tells_what_was_guessed(scene):
    scene.use()
    api, file = Caller(scene.owner.user, scene.campaign), SimpleUploadedFile("e.csv", f"Title\n{SUPPLIERS}".encode())
    load = api.upload(source="erp", key="id", separator="comma", file=file)
    work()
    assert "line 2: this is taken as the header" in api.get(f"loads/{load['id']}")["warnings"][0]
    assert "line 2: this is taken as the header" in text(scene.owner.get(scene.url("sources")))


def test_a_load_without_a_preview_can_settle_the_date_order_and_later_ones_keep_it(scene):
    api = Caller(scene.owner.user, scene.campaign)
    rows = "id,name,born\n" + "".join(f"{at},Name {at},0{at % 9 + 1}/0{at % 7 + 1}/1980\n" for at in range(30))
    for given in ({"key": "id", "date_order": "mdy"}, {}):
        load = api.upload(source="erp", file=SimpleUploadedFile("e.csv", rows.encode()), **given)
        work()
        assert api.get(f"loads/{load['id']}")["error"] == ""
        assert scene.campaign.latest_rule_set().rules.source("erp").formats.date_order == "mdy"


def test_a_separator_that_cannot_be_one_is_refused(scene):
    api, file = Caller(scene.owner.user, scene.campaign), SimpleUploadedFile("e.csv", SUPPLIERS.encode())
    assert "A separator is one character" in str(api.upload(422, source="erp", key="id", separator="::", file=file))


def test_a_join_asks_which_sheet(scene):
    files = {side: SimpleUploadedFile("s.xlsx", TWO_SHEETS) for side in ("left", "right")}
    page = scene.steward.post("/joins/", files).url
    work()
    assert b'<select name="right-sheet"' in scene.steward.get(page).content
    scene.steward.post(page, {"read": "again", "left-sheet": "Suppliers", "right-sheet": "Suppliers"})
    work()
    scene.steward.post(page, OPTIONS | {"fuzzy_right": "name"})
    work()
    assert sum(scene.steward.user.joins.get().counts.values()) >= 7


def test_labels_come_from_a_workbook_with_numbers_for_keys_and_answers(matched):
    take(matched, workbook(Labels=[["Left key", "RIGHT_KEY", "label"], [3, 4, 1], [5, 6, False]]))
    assert sorted(matched.campaign.labels.values_list("left__key", "verdict")) == [("3", "match"), ("5", "distinct")]


@pytest.mark.parametrize("kind", ["", "xlsx"])
def test_golden_records_can_be_loaded_as_a_source(matched, kind):
    download = matched.owner.get(matched.url("export-golden"), {kind: ""}).getvalue()
    source = matched.load(download, "golden", "entity_id").source
    loaded = [record.versions.get().values for record in source.records.all()]
    assert sorted(loaded, key=str) == sorted(matched.export("golden"), key=str)
