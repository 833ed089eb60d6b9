import importlib
import json
import subprocess
import sys

import pytest

import matching
from tests.shared import ROOT, SHARED, needs_shared

pytestmark = needs_shared
# The folder also has cases that take a knowledge of people, companies and addresses, which the matcher lacks.
CASES = [
    "chain-of-near-names",
    "conflicting-tax-ids",
    "leading-zeros-and-long-ids",
    "names-that-differ-in-one-token",
    "no-duplicates",
    "one-row",
    "other-scripts",
    "placeholders",
    "same-household",
    "sparse-row-between-two-people",
    "three-customers",
]


def match_in_this_process(command, records, _, id_column, __, out):
    matching.match(matching.read_table(records), id_column=id_column).write(out)


@pytest.mark.parametrize("case", CASES)
def test_a_small_case_is_right_with_proposed_rules(monkeypatch, case):
    monkeypatch.syspath_prepend(SHARED / "tools")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    tool = importlib.import_module("run_cases")
    monkeypatch.setattr(tool.product, "run", match_in_this_process)
    assert tool.faults(SHARED / "cases" / f"{case}.csv") == []


def test_the_written_rules_for_chicago_reach_their_f1(tmp_path):
    data = SHARED / "datasets/chicago-ece"
    matching.match(matching.read_table(data / "records.csv"), ROOT / "benchmarks/rules/chicago-ece.yaml").write(
        tmp_path
    )
    scoring = [sys.executable, SHARED / "tools/score.py", data / "truth.csv", tmp_path / "crosswalk.csv"]
    assert json.loads(subprocess.check_output(scoring))["f1"] >= 0.88
