import csv
import json

import polars as pl
import pytest

import matching
from matching.blocking.keys import TAKES
from matching.blocking.rules import BLOCKING_METHODS
from matching.compare.methods import METHODS
from matching.core.errors import InputError
from tests.matching.examples import groups, run

AWKWARD = ["*", "^a$", "^.*$", "row", "value", "entity_id", "a.b", "literal", "group", "source", "key", "index", "0"]


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", AWKWARD)
def test_any_column_or_field_name_will_do(name, tmp_path):
    field = name.replace(".", "").lstrip("^")
    records = pl.DataFrame({"id": range(5), name: ["Acme", "ACME", "Acme", "Acmes", ""], "note": ["", "n", "", "", ""]})
    result = run(
        records,
        fields={field: {"columns": name}, "both": {"columns": [name, "note"]}},
        compare=[{"field": field, "method": "levenshtein"}],
        vetoes=[{"field": f"{field}.numerals"}],
        thresholds={"review": 0.7},
        blocking={"passes": [{"name": "p", "key": [{"field": field, "take": "prefix"}], "max_block": 2}]},
        survivorship={"fill_gaps": True, "values": [{"columns": name, "strategies": "most_frequent"}]},
        scenarios=[{"name": "s", "output": "out", "matched_fields": field}],
    )
    result.write(tmp_path)
    assert groups(result) == "0 1 2 | 3 | 4"
    golden = read(tmp_path / "golden.csv")[0]
    shown = f"input.{name}" if name.startswith("^") else name
    assert (golden["input.entity_id" if name == "entity_id" else shown], golden["note"]) == ("Acme", "n")
    assert read(tmp_path / "review.csv")[0][f"right.{shown}"] == "Acmes"
    assert len(read(tmp_path / "outputs/out.csv")) == 3


@pytest.mark.parametrize("name", AWKWARD)
def test_any_column_name_will_do_for_the_key(name):
    result = run(pl.DataFrame({name: ["a", "b"], "n": ["x", "x"]}), "compare: [{field: n}]", columns={"key": name})
    assert groups(result) == "a b"


@pytest.mark.parametrize("mode", ["dedupe", "link"])
@pytest.mark.parametrize("values", [["Acme"], [""], ["", "", ""], ["N/A", "-"], ["Acme", ""]])
def test_one_row_one_column_and_blanks_are_normal_for_every_method(values, mode, tmp_path):
    fields = {name: {"columns": "v", "type": (*method.types, "person_name")[0]} for name, method in METHODS.items()}
    passes = [{"name": name, "method": name, "key": "qgram"} for name in BLOCKING_METHODS]
    passes += [{"name": take, "key": [{"field": "qgram", "take": take}]} for take in TAKES]
    sources = {"a": pl.DataFrame({"v": values})} | ({"b": pl.DataFrame({"v": [""]})} if mode == "link" else {})
    result = run(
        sources,
        mode=mode,
        columns={},
        fields=fields,
        compare=[{"field": name, "method": name} for name in METHODS],
        blocking={"passes": passes, "express_key": "qgram"},
        survivorship={"fill_gaps": True, "values": [{"columns": "v", "strategies": "all_distinct"}]},
        scenarios=[{"name": "s", "output": "out"}],
    )
    result.write(tmp_path)
    assert result.golden.height == result.outputs["unique"].height == len(values) + (mode == "link")
    assert (
        (tmp_path / "pairs.csv").read_text().startswith("left_source,left_key,right_source,right_key,score,band,rule")
    )


def test_the_files_have_the_promised_columns_and_the_values_as_given(tmp_path):
    records = pl.DataFrame({"id": ["007", "8"], "a": ["x", "x"], "b": [' "q",\n=1 ', "00123456789012345678"]})
    result = run(records, compare=[{"field": "a", "weight": 9}, {"field": "b"}])
    result.write(tmp_path)
    columns = {name: ",".join(read(tmp_path / f"{name}.csv")[0]) for name in ("crosswalk", "golden", "review")}
    assert columns == {
        "crosswalk": "source,source_key,entity_id,score,rule,is_survivor,run_at,entity_since,former_ids",
        "golden": "entity_id,group_size,survivor_source,survivor_key,id,a,b",
        "review": "left_source,left_key,right_source,right_key,label,origin,left.id,right.id,left.a,right.a,left.b,"
        "right.b",
    }
    assert {row["id"]: row["b"] for row in read(tmp_path / "golden.csv")} == dict(records["id", "b"].rows())
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["records"], summary["candidate_pairs"], summary["entities"]) == (2, 1, 2)
    assert {"standardise", "block", "score", "group"} <= summary["seconds"].keys()
    assert matching.read_rules(tmp_path / "rules.yaml") == result.rules


def test_results_never_replace_an_input(tmp_path):
    with pytest.raises(InputError, match="would be overwritten"):
        run("id,a / 1,x", "compare: [{field: a}]").write(tmp_path, keep=[tmp_path / "golden.csv"])
    assert not list(tmp_path.iterdir())


def test_an_output_whose_scenario_is_gone_is_removed(tmp_path):
    records, rule = "id,name / 1,Kiln / 2,Kiln", "compare: [{field: name}]"
    run(records, rule, scenarios=[{"name": "any", "output": "a"}]).write(tmp_path)
    (tmp_path / "outputs/mine.csv").write_text("kept")
    assert (tmp_path / "outputs/a.csv").exists()
    run(records, rule).write(tmp_path)
    assert [(tmp_path / f"outputs/{name}.csv").exists() for name in ("a", "mine")] == [False, True]
