import importlib
import sys

import pytest

import matching
from tests.shared import ROOT, SHARED, needs_shared

pytestmark = needs_shared
# That case needs a golden address that is chosen as a whole, and survivorship chooses column by column.
CASES = sorted({path.stem for path in SHARED.glob("cases/*.csv")} - {"golden-address-from-two-homes"})


@pytest.fixture
def tool(monkeypatch):
    monkeypatch.syspath_prepend(SHARED / "tools")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return importlib.import_module


def match_in_this_process(command, records, _, id_column, __, out):
    matching.match(matching.read_table(records), id_column=id_column).write(out)


def figures(tool, name, rules=None):
    data = SHARED / "datasets" / name
    files = [path for path in (data / "records.csv", data / "left.csv", data / "right.csv") if path.exists()]
    link = (data / "gold_pairs.csv").exists()
    result = matching.match(list(map(matching.read_table, files)), rules, id_column="id", link=link)
    return tool("score").score(data / "truth.csv", dict(result.crosswalk["source_key", "entity_id"].rows()))


@pytest.mark.parametrize("case", CASES)
def test_a_small_case_is_right_with_proposed_rules(monkeypatch, tool, case):
    monkeypatch.setattr(tool("product"), "run", match_in_this_process)
    assert tool("run_cases").faults(SHARED / "cases" / f"{case}.csv") == []


@pytest.mark.parametrize(
    ("name", "precision", "recall"),
    [
        ("two-erps", 0.99, 0.5),
        ("crm-and-shop", 0.99, 0.5),
        ("fodors-zagats", 0.95, 0.5),
        ("splink-fake-1000", 0.97, 0.3),
    ],
)
def test_what_merges_with_no_labels_and_no_options_is_right(tool, name, precision, recall):
    """The shipped model has seen these sets, so this guards against harm and is no measure of accuracy."""
    found = figures(tool, name)
    assert found["precision"] >= precision, found
    assert found["recall"] >= recall, found


def test_the_written_rules_for_chicago_reach_their_f1(tool):
    assert figures(tool, "chicago-ece", ROOT / "benchmarks/rules/chicago-ece.yaml")["f1"] >= 0.88
