import pytest

import matching
from tests.commands.terminal import manage, rows
from tests.matching.autoconfig.exports import customers


@pytest.fixture
def folder(tmp_path):
    for name, frame in customers(12).items():
        frame.write_csv(tmp_path / f"{name}.csv")
    return tmp_path


@pytest.mark.parametrize(
    "keys", ["Mitglied --id-column ref", "shop=ref --id-column club.csv=Mitglied", "shop.csv=ref --id-column Mitglied"]
)
def test_each_file_can_have_its_own_key_column(folder, keys):
    assert manage(folder, f"match club.csv shop.csv --id-column {keys} --out out")[0] == 0
    found = {(row["source"], row["source_key"]) for row in rows(folder / "out/crosswalk.csv")}
    assert {("club", "M5001"), ("shop", "S5001")} <= found


def test_key_columns_overrule_those_of_a_rule_set(folder):
    manage(folder, "match club.csv shop.csv --out first")
    assert manage(folder, "match club.csv shop.csv --rules first/rules.yaml --id-column shop=ref --out out")[0] == 0
    assert {"1", "S5001"} <= {row["source_key"] for row in rows(folder / "out/crosswalk.csv")}


def test_what_one_entity_is_goes_into_the_rules(folder):
    assert manage(folder, "match club.csv --entity household --out out")[0] == 0
    assert matching.read_rules(folder / "out/rules.yaml").entity == "household"


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ("--id-column a --id-column b --id-column c", "given 3 times for 2 files"),
        ("--entity legal_entity", "one entity is 'person' or 'household'"),
        ("--entity household --rules written.yaml", "Only a learned rule"),
    ],
)
def test_options_that_do_not_fit_are_refused(folder, options, fault):
    (folder / "written.yaml").write_text("fields: [{name: Ort}]\nrules: [{name: town, compare: [{field: Ort}]}]")
    status, _, errors = manage(folder, f"match club.csv shop.csv {options} --out out")
    assert status == 1
    assert fault in errors


@pytest.mark.parametrize("how", [{"entity": "family"}, {"id_column": {"shops": "ref"}}])
def test_python_names_what_is_allowed(how):
    with pytest.raises(matching.InputError, match="is not one of"):
        matching.match(customers(12), **how)
