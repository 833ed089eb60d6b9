from tests.commands.terminal import launch, manage, rows
from tests.matching.io.workbooks import workbook


def test_the_sheet_is_asked_for_and_can_be_given(tmp_path):
    people = [["id", "name"], ["007", "Ann Lee"], ["12345678901234567890", "Bo Yin"]]
    (tmp_path / "crm.xlsx").write_bytes(workbook(Orders=[["order", "total"], ["A1", 5]], People=people))
    status, _, errors = manage(tmp_path, "match crm.xlsx --id-column id --out out")
    assert (status, "several sheets with rows: 'Orders', 'People'" in errors) == (1, True)
    assert manage(tmp_path, "match crm.xlsx --sheet people --id-column id --out out")[0] == 0
    assert [row["source_key"] for row in rows(tmp_path / "out/crosswalk.csv")] == ["007", "12345678901234567890"]


def test_a_limit_is_set_in_the_environment(tmp_path, monkeypatch):
    (tmp_path / "wide.csv").write_text("a,b,c\n1,2,3\n")
    monkeypatch.setenv("STEWARDSHIP_MAX_COLUMNS", "2")
    assert "has 3 columns; the limit is 2 (max_columns)" in launch(tmp_path, "match wide.csv --out out")[2]
    monkeypatch.setenv("STEWARDSHIP_MAX_COLUMNS", "many")
    assert "STEWARDSHIP_MAX_COLUMNS must be a whole number" in launch(tmp_path, "match wide.csv --out out")[2]


def test_a_file_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "a\x1b[2J.csv").write_text("Title\n\nname\x1b]0;x\x07,city\nAnn,York\n")
    status, _, errors = manage(tmp_path, "match 'a\x1b[2J.csv' --id-column id --out out")
    assert (status, errors.count("a\\x1b[2J.csv"), "\x1b" in errors, "\x07" in errors) == (1, 2, False, False)
