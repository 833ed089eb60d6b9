import polars as pl

import matching
from tests.matching.learning.invented import companies, f1, two_files

FIRMS = companies(150, copies=(2, 3, 4, 5))
FIRST = pl.col("entity").is_first_distinct()
FILES = {"register": FIRMS.filter(FIRST).drop("entity"), "invoices": FIRMS.filter(~FIRST).drop("entity")}


def test_a_source_is_proposed_to_repeat_where_the_data_shows_it():
    result = matching.match(FILES, id_column="id", link=True)
    assert result.rules.repeating_sources == ["invoices"]
    assert f1(FIRMS, result.crosswalk) > 0.9
    assert result.crosswalk.filter(source="register")["entity_id"].is_unique().all()
    assert any("invoices" in warning for warning in result.summary["warnings"])


def test_files_that_hold_each_entity_once_are_linked_one_to_one():
    assert matching.match(two_files(FIRMS)[1], id_column="id", link=True).rules.repeating_sources == []


def test_written_linking_stays_one_to_one_whatever_the_data_shows():
    written = {
        "mode": "link",
        "fields": [{"name": "company", "type": "company_name"}, {"name": "street", "type": "street"}],
        "rules": [{"name": "learned", "kind": "learned", "compare": [{"field": "company"}, {"field": "street"}]}],
    }
    result = matching.match(FILES, written, id_column="id", threshold=0.5)
    assert (result.rules.repeating_sources, result.golden["group_size"].max()) == ([], 2)
