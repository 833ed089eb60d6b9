import re

import polars as pl
import pytest

import matching
from matching.report.charts import line, percent, segments
from tests.matching.examples import frame, rules, run

SOURCES = {
    "crm": """id,name,mail,country,note
        1,Ann,,DE,0
        2,Ann,ann@example.org,DE,
        3,Bob,bob at example,Narnia,n/a
        4,Cy,n/a,,x1""",
    "erp": """id,name,mail,country,note
        1,Ann,ann@example.org,DE,
        2,Bob,bob@example.org,Inland,
        3,Di,di@example,FR,""",
    "web": "id,name,mail,country,note / 1,Cy,cy@example.org, , / 2,Ed,,,",
}
RULES = """
fields: {name: text, mail: email, country: {type: country, lookup: {Inland: DE}}}
compare: [{field: name, method: exact}]
survivorship: {record: most_trusted_source, source_ranking: [crm, erp, web], fill_gaps: true}
"""


@pytest.fixture(scope="module")
def report():
    """Ann has three records, Bob and Cy two, Di and Ed one."""
    return run(SOURCES, RULES).report


def test_each_sources_records_are_repeats_shared_or_its_own(report):
    assert [report.count(show) for show in ("records", "entities", "duplicates")] == [9, 5, 4]
    counts = {name: [report.count(show, name) for show in ("source", "repeats", "shared", "only")] for name in SOURCES}
    assert counts == {"crm": [4, 1, 3, 0], "erp": [3, 0, 2, 1], "web": [2, 0, 1, 1]}


def test_overlap_and_sizes(report):
    assert [report.count("overlap", *pair) for pair in (("erp", "crm"), ("crm", "web"), ("erp", "web"))] == [2, 1, 0]
    assert [report.count(f"size-{size}") for size in ("1", "2", "3", "5-9")] == [2, 2, 1, 0]


@pytest.mark.parametrize(
    ("column", "before", "after"), [("mail", [3, 2, 4], [1, 2, 2]), ("country", [3, 1, 5], [2, 1, 2])]
)
def test_values_are_blank_invalid_or_valid_before_and_after(report, column, before, after):
    states = ("blank", "invalid", "valid")
    assert [report.count(state, column=column) for state in states] == before
    assert [report.count(f"golden-{state}", column=column) for state in states] == after


def test_a_column_that_no_field_reads_is_counted_but_not_checked_and_a_key_is_left_out(report):
    assert report.count("filled", column="note") == 2
    assert set(report.figures["column"]) == {"", "name", "mail", "country", "note"}
    with pytest.raises(matching.InputError, match="no figure for show=invalid&column=note"):
        report.count("invalid", column="note")


def test_the_smallest_of_many_sources_are_counted_together():
    sources = {f"s{at:02}": pl.DataFrame({"id": range(at + 1), "name": "Ann"}) for at in range(12)}
    report = run(sources, compare=[{"field": "name"}]).report
    assert report.outline.sources == [*sorted(sources)[3:], "(the other sources)"]
    assert report.count("source", "(the other sources)") == 1 + 2 + 3


def test_the_file_stands_alone_and_holds_no_value_or_key(tmp_path):
    planted = pl.DataFrame(
        {"id": f"QKEY{at}", "name": f"QNAME{at // 2}", "mail": f"QMAIL{at}", "country": "QLAND", "<i>": "QNOTE"}
        for at in range(60)
    )
    result = run({"<b>crm": planted}, RULES)
    result.write(tmp_path)
    page = (tmp_path / "report.html").read_text()
    assert not re.search("(?i)QKEY|QNAME|QMAIL|QLAND|QNOTE", page + result.report.figures.write_csv())
    assert not [one for one in result.crosswalk["entity_id"] if one in page]
    assert not re.search(r"href=|src=|url\(|@import|<script|<link", page)
    assert "&lt;b&gt;crm" in page and "&lt;i&gt;" in page and "30 repeats" in page and "60 invalid" in page


def test_without_the_report_an_earlier_one_is_not_left_beside_the_new_results(tmp_path):
    result = run(SOURCES, RULES)
    result.write(tmp_path)
    result.write(tmp_path, report=False)
    assert not (tmp_path / "report.html").exists()
    (tmp_path / "report.html").write_text("mine")
    result.write(tmp_path, report=False)
    assert (tmp_path / "report.html").read_text() == "mine"


def test_charts_hide_neither_a_few_nor_a_few_missing():
    assert [percent(rate) for rate in (0, 1e-6, 0.25, 1 - 1e-6, 1)] == ["0%", "<0.1%", "25.0%", "99.9%", "100%"]
    (_, _, most), (place, start, few) = segments([10**6, 0, 1], 10**6 + 1)
    assert (place, start) == (2, most) and few > 0.5 and most + few == pytest.approx(100)


@pytest.mark.parametrize(
    ("values", "is_share", "ends"),
    [
        ([0.213, None, 0.187], True, ["22%", "18%"]),
        ([1, 1], True, ["100%", "99%"]),
        ([0, 0], True, ["1%", "0%"]),
        ([640_000, 646_400], False, ["647,000", "640,000"]),
    ],
)
def test_a_lines_scale_is_round_and_holds_its_values(values, is_share, ends):
    assert [label for _, label in line(values, is_share=is_share).ticks] == ends


def test_a_bank_account_that_is_held_back_counts_as_the_golden_record_has_it():
    rule_set = rules(fields={"name": "text", "iban": "iban"}, compare=[{"field": "name"}])
    before = matching.match(frame("id,name,iban / 1,Ann,DE89370400440532013000"), rule_set)
    changed = frame("id,name,iban / 1,Ann,DE89370400440532013001")
    report = matching.match(changed, rule_set, previous=before.crosswalk, previous_golden=before.golden).report
    assert [report.count(show, column="iban") for show in ("invalid", "golden-invalid")] == [1, 0]
