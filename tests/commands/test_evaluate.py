import json

import polars as pl

from tests.commands.terminal import documented, launch, manage, write_examples


def test_json_has_the_counts_at_each_threshold(tmp_path):
    write_examples(tmp_path)
    _, output, _ = launch(tmp_path, documented("evaluate")[0])
    entries = {entry["threshold"]: entry for entry in json.loads(output)["thresholds"]}
    assert {at / 100 for at in range(50, 99, 2)} <= entries.keys()
    expected = {"tp": 1, "fp": 0, "fn": 1, "precision": 1, "recall": 0.5, "estimated_recall": None}
    assert entries[0.95].items() >= expected.items()
    assert not (tmp_path / "home").exists()


def test_the_table_says_that_it_counts_only_labelled_pairs(tmp_path):
    write_examples(tmp_path)
    _, output, _ = manage(tmp_path, "evaluate suppliers.csv --rules suppliers.yaml --labels labels.csv")
    note, _, first, *_ = output.splitlines()
    assert "labelled pairs only" in note
    assert first.split() == ["0.5000", "2", "0", "0", "1.0000", "1.0000", "1.0000"]


def test_a_sample_filled_in_gives_estimates_before_the_counts(tmp_path):
    write_examples(tmp_path)
    _, output, _ = manage(tmp_path, "match suppliers.csv --rules suppliers.yaml --sample 400 --out audit")
    sheet = pl.read_csv(tmp_path / "audit/sample.csv", infer_schema=False)
    assert f"{sheet.height} pairs in audit/sample.csv need a label" in output
    sheet.with_columns(label=pl.lit("match")).write_csv(tmp_path / "audit/sample.csv")
    line = "evaluate suppliers.csv --rules suppliers.yaml --labels audit/sample.csv --min-precision 1"
    status, output, _ = manage(tmp_path, line)
    assert (status, output.splitlines()[2].split()[:5]) == (0, ["0.5000", "1.0000", "(1.0000", "to", "1.0000)"])
    entry = json.loads(manage(tmp_path, f"{line} --json")[1])["thresholds"][0]
    assert entry["estimated_precision"] == {"low": 1, "value": 1, "high": 1}


def test_it_fails_below_a_minimum_and_still_prints_the_figures(tmp_path):
    write_examples(tmp_path)
    line = "evaluate suppliers.csv --rules suppliers.yaml --labels labels.csv --json --min-precision 1 --min-recall"
    assert manage(tmp_path, f"{line} 0.5")[0] == 0
    status, output, errors = manage(tmp_path, f"{line} 0.51")
    assert (status, json.loads(output)["merge_threshold"]) == (3, 0.95)
    assert "recall over the labelled pairs is 0.5000, which is below 0.51" in errors
    assert "from 0 to 1, such as 0.95, not 95" in manage(tmp_path, f"{line} 95")[2]
