import polars as pl

import matching

RULES = matching.parse_rules("""
fields: [{name: name, type: company_name}, {name: city}]
rules: [{name: same, compare: [{field: name, method: normalised_exact}, {field: city, method: normalised_exact}]}]
survivorship: {record: most_complete}
""")
OLD, NEW, THIRD = "DE89370400440532013000", "GB82WEST12345698765432", "NL91ABNA0417164300"
OTHER = ("7", "Vance", "Bath", "", "")


def run(*rows, after=None, accepted=None):
    data = pl.DataFrame([*rows, OTHER], ["id", "name", "city", "iban", "note"], orient="row")
    earlier = {"previous": after.crosswalk, "previous_golden": after.golden} if after else {}
    return matching.match(data, RULES, id_column="id", accepted=accepted, **earlier)


def iban(result):
    return result.golden.filter(name="Norcross")["iban"].item()


FIRST = ("1", "Norcross", "Leeds", OLD, "")


def test_a_change_is_held_through_later_runs_until_that_very_value_is_accepted():
    changed = ("1", "Norcross", "Leeds", NEW, "")
    second = run(changed, after=run(FIRST))
    assert iban(second) == OLD
    assert second.outputs["unique_rows"]["iban"].to_list() == [OLD, ""]
    assert second.changes.select("column", "old", "new", "source_key").rows() == [("iban", OLD, NEW, "1")]
    assert iban(run(changed, after=second, accepted=second.changes)) == OLD
    agreed = second.changes.with_columns(accept=pl.lit("yes"))
    assert iban(run(("1", "Norcross", "Leeds", THIRD, ""), after=second, accepted=agreed)) == OLD
    third = run(changed, after=second, accepted=agreed)
    assert (iban(third), third.changes.height) == (NEW, 0)


def test_a_new_record_that_wins_is_held_and_named():
    second = run(FIRST, ("2", "Norcross", "Leeds", NEW, "fuller"), after=run(FIRST))
    assert (iban(second), second.changes["source_key"].item()) == (OLD, "2")
    assert second.origins.filter(column="iban").select("source_key", "strategy").rows() == [(None, "held")]


def test_a_record_under_a_new_key_does_not_start_afresh():
    first = run(FIRST)
    assert iban(run(("2", "Norcross", "Leeds", NEW, ""), after=first)) == OLD
    assert iban(run(("2", "Norcross", "York", NEW, ""), after=first)) == ""


def test_another_spelling_passes():
    second = run(("1", "Norcross", "Leeds", OLD.lower(), ""), after=run(FIRST))
    assert (iban(second), second.changes.height) == (OLD.lower(), 0)


def test_without_keys_a_row_that_moves_does_not_take_the_account_of_the_row_before():
    def keyless(*rows, **earlier):
        return matching.match(pl.DataFrame(list(rows), ["name", "city", "iban"], orient="row"), RULES, **earlier)

    leeds, york = ("Norcross", "Leeds", OLD), ("Norcross", "York", THIRD)
    first = keyless(leeds, york, ("Vance", "Bath", OLD))
    second = keyless(("Vance", "Bath", NEW), leeds, york, previous=first.crosswalk, previous_golden=first.golden)
    assert second.golden["iban"].to_list() == [OLD, OLD, THIRD]
    assert second.changes["new"].to_list() == [NEW]
