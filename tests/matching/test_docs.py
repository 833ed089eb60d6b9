import matching
from matching.rules.reference import COMMAND, reference
from tests.matching.documents import blocks
from tests.matching.examples import frame, groups
from tests.shared import ROOT


def test_the_reference_is_up_to_date():
    assert (ROOT / "docs/rules-reference.md").read_text(encoding="utf-8") == reference(), f"Run: {COMMAND}"


def test_the_example_in_the_guide_does_what_the_guide_says():
    result = matching.match(frame(blocks("rules.md", "csv")[0]), matching.parse_rules(blocks("rules.md", "yaml")[0]))
    assert groups(result) == "2 1 | 4 3 | 6 | 5 | 7"
    assert result.golden["survivor_key", "phone"].row(0) == ("1", "0161 496 0120")
    routed = {name: sorted(result.outputs[name]["id"]) for name in ("certain", "likely", "to_check", "unique")}
    assert routed == {"certain": ["4"], "likely": ["1", "2"], "to_check": ["5", "6"], "unique": ["7"]}


def test_the_guides_own_cleaning_does_what_its_comment_says():
    fields = blocks("rules.md", "yaml")[1]
    rules = matching.parse_rules(fields + "\nrules: [{name: r, compare: [{field: account}, {field: country}]}]")
    records = "account,country,name,status / C-00417,276,a, / 417,Germany,b, / 417,DE,c,Blocked in May"
    assert groups(matching.match(frame(records), rules)) == "1 2 | 3"


def test_the_python_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("python.md", "python")), {})
    assert (tmp_path / "out/golden.csv").exists()


def test_every_public_name_is_documented():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in matching.__all__ if name not in page] == []
