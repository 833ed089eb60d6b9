import random

import polars as pl
import pytest

import matching
from matching.autoconfig import UNUSED, read_columns
from matching.io import Roles, Table
from tests.matching.autoconfig.exports import cluttered, customers, suppliers
from tests.matching.learning.invented import companies, households, songs


def read(data, **how):
    frames = data if isinstance(data, dict) else {"records": data}
    return read_columns([Table.of(name, frame) for name, frame in frames.items()], Roles(), **how)


def typed(data, **how):
    return [(field.type, *field.read_from) for field in read(data, **how).chosen.fields]


def table(text):
    return pl.read_csv(text.encode(), infer_schema=False).fill_null("")


def blind(frame, prefix="c"):
    return frame.rename({name: f"{prefix}{at}" for at, name in enumerate(frame.columns)})


def test_a_full_name_and_a_one_line_address_are_read_with_another_sources_parts():
    first, *others = typed(customers(), link=True)
    assert first == ("person_name", "Vorname", "Nachname", "buyer")
    assert set(others) == {
        ("street", "Nr_", "Weg", "PLZ", "Ort", "ship_to"),
        ("date", "Geboren"),
        ("phone", "Festnetz"),
        ("email", "Post"),
    }


def test_a_name_that_overflows_is_joined_and_a_vat_number_finds_its_bare_twin():
    reading = read(suppliers(), link=True)
    assert reading.sources[0].rename == {
        "row_id": "KEY",
        "exemption": "FISCAL",
        "payee": "LINE_A",
        "area": "PCD",
        "where": "ROAD",
        "borough": "LOC",
    }
    assert typed(suppliers(), link=True)[:2] == [("company_name", "LINE_A", "LINE_B"), ("vat_number", "FISCAL")]


@pytest.mark.parametrize("make", [customers, suppliers])
def test_headers_that_only_number_the_columns_give_the_same_fields(make):
    exports = make()
    hidden = {name: blind(frame, name) for name, frame in exports.items()}
    real = {a: b for name in exports for a, b in zip(hidden[name].columns, exports[name].columns, strict=True)}
    assert [(kind, *map(real.get, columns)) for kind, *columns in typed(hidden)] == typed(exports)


def test_two_sources_pasted_into_one_file_are_composed_as_two_files_are():
    pasted = pl.concat(customers().values(), how="diagonal").drop("Mitglied", "ref")
    assert set(typed(pasted)) == {
        ("person_name", "Vorname", "Nachname", "buyer"),
        ("street", "Nr_", "Weg", "PLZ", "Ort", "ship_to"),
        ("date", "Geboren", "dob"),
        ("phone", "Festnetz", "cell"),
        ("email", "Post", "contact"),
    }


@pytest.mark.parametrize("make", [households, companies, songs])
def test_clutter_is_left_out_with_a_reason(make):
    records = make(300).drop("id", "entity")
    assert set(typed(cluttered(records))) == set(typed(records))
    assert {"x1", "x2", "x3", "x4"} <= read(cluttered(records)).chosen.unused.keys()


def test_clutter_is_found_in_a_file_too_large_for_a_sample_to_hold_its_pairs():
    records = companies(12_000, copies=(1,) * 30 + (2,), blanks=0, typos=0)
    shared = records.select(
        code="7" + pl.col("entity").str.slice(1).cast(pl.Int64).mul(7919).cast(pl.String).str.zfill(9)
    )
    chosen = read(cluttered(records.drop("id", "entity")).hstack(shared)).chosen
    assert chosen.unused.keys() == {"x1", "x2", "x3", "x4"}


def test_in_three_rows_an_account_number_counts_only_if_alike_records_share_it():
    rows = "c1,c2\nNorcross Holdings Ltd,48112093\nNorcross Holdings Limited,{}\nTilney Foods Ltd,90317755\n"
    assert typed(table(rows.format("48112093"))) == [("company_name", "c1"), ("identifier", "c2")]
    assert typed(table(rows.format("27650148"))) == [("company_name", "c1")]


def test_a_birth_date_stays_although_the_only_alike_records_are_fathers_and_sons():
    fathers = households(150).unique("entity", maintain_order=True).drop("id", "entity")
    sons = fathers.head(60).with_columns(born=pl.format("1998-03-{}", pl.int_range(pl.len()) % 18 + 10))
    assert ("date", "c2") in typed(blind(pl.concat([fathers, sons])))


def test_among_people_only_the_birth_date_is_a_date():
    records = households(200, typos=0)
    number = pl.col("entity").str.slice(1).cast(pl.Int64)
    joined = pl.format("{}-05-{}", 2015 + number % 10, 10 + number % 17)
    fields = typed(records.with_columns(c9=joined).drop("id", "entity"))
    assert {("date", "born"), ("text", "c9")} <= set(fields)


def test_sizes_stay_although_alike_products_never_share_one():
    products = songs(120).unique("title", maintain_order=True).select("title", "artist")
    assert ("text", "c2") in typed(blind(products.join(pl.DataFrame({"size": ["S", "L", "XL"]}), how="cross")))


def test_the_parts_of_a_name_are_put_in_order_and_a_full_name_beside_them_is_not_read_twice():
    rows = table(
        "surname,suffix,first_name,initial,salutation,full_name\n"
        "Smith,Jr,Henry,K,Mr,Henry Smith\nEvans,,Clara,B,Mrs,Clara Evans\nBaker,Sr,Oscar,T,Dr,Oscar Baker\n"
    )
    assert typed(rows) == [("person_name", "salutation", "first_name", "initial", "surname", "suffix")]
    assert read(rows).chosen.unused["full_name"].startswith("It repeats the name")


def test_a_spouse_is_another_person():
    rows = table(
        "first name,last name,spouse first name,spouse last name\nHenry,Smith,Clara,Evans\nNora,Baker,Ben,Rossi"
    )
    assert [columns for _, *columns in typed(rows)] == [rows.columns[:2], rows.columns[2:]]


def test_coordinates_and_a_split_date_are_one_field_each():
    dice, records = random.Random(1), households(100).select("first_name", "last_name")

    def drawn(draw):
        return pl.Series([str(draw()) for _ in range(records.height)])

    records = records.with_columns(
        c1=drawn(lambda: dice.randint(1, 31)),
        c2=drawn(lambda: dice.randint(1, 12)),
        c3=drawn(lambda: dice.randint(1930, 2005)),
        c4=drawn(lambda: round(dice.uniform(100, 150), 4)),
        c5=drawn(lambda: round(dice.uniform(-40, -10), 4)),
    )
    assert set(typed(records)[1:]) == {("date", "c3", "c2", "c1"), ("coordinates", "c5", "c4")}


def test_lists_of_authors_are_text_and_the_title_names_the_paper():
    names = households(100).select(pl.format("{} {}", "first_name", "last_name")).to_series()
    authors = pl.select(pl.format("{}, {}, {}", names, names.reverse(), names.shuffle(1))).to_series().head(100)
    papers = pl.DataFrame({"c1": authors, "c2": songs(200)["title"].head(100)})
    assert typed(pl.concat([papers, papers.head(40)])) == [("text", "c2"), ("text", "c1")]


def test_headers_do_not_overrule_values():
    records = companies(200).drop("id", "entity")
    records = cluttered(records).rename({"x3": "supplier_type", "x4": "tax_amount"})
    assert {"supplier_type", "tax_amount"} <= read(records).chosen.unused.keys()


def test_the_user_has_the_last_word():
    records = cluttered(companies(200).drop("id", "entity"))
    reading = read(records, uses={"x1": "national_id", "Phone": UNUSED, "gone": "text"})
    assert ("national_id", "x1") in [(field.type, *field.read_from) for field in reading.chosen.fields]
    assert reading.chosen.unused["phone"] == "You chose to leave it out."


def test_at_most_sixteen_fields_are_chosen():
    records = companies(60).drop("id", "entity")
    wide = records.with_columns((pl.col("city") + f" {'ab' * at}").alias(f"note {at}") for at in range(20))
    chosen = read(wide).chosen
    assert len(chosen.fields) == 16
    assert len(chosen.unused) == wide.width - 16


@pytest.mark.parametrize(
    "rows",
    [
        'name,no,street\nAnn Lee,"108,110",High Street\nAnn Lee,"108,110",High Street\nBen Rossi,4,Mill Lane\n',
        'item,weight\nbolt,"1,250"\nbolt,"1,250"\nnut,3\n',
        "name,dob\nAnna Smith,03/04/1970\nAnna Smith,03/04/1970\nBen Rossi,05/06/1962\n",
        "name,created\nAnna Smith,03/04/2020\nAnna Smith,03/04/2020\nBen Rossi,05/06/2021\n",
        "*,a.b\nAcme Ltd,x\nAcme Ltd,x\nKiln Ltd,\n",
    ],
)
def test_a_column_that_could_be_read_two_ways_does_not_stop_a_run(rows):
    assert matching.match(table(rows)).crosswalk.height == 3


def test_another_sources_birth_dates_settle_the_date_order_or_else_the_user_must():
    known = table("name,dob\nAnna Smith,1970-03-04\nBen Rossi,1962-05-06\n")
    american = table("name,dob\nAnna Smith,03/04/1970\nBen Rossi,05/06/1962\n")
    assert read({"a": known, "b": american}).sources[0].formats.date_order == "mdy"
    with pytest.raises(matching.InputError, match="Set the date order"):
        matching.match({"a": known, "b": table("name,dob\nNora Baker,01/02/1980\n")})


def test_columns_that_say_nothing_are_refused():
    with pytest.raises(matching.InputError, match="nothing to match on"):
        read(table("id,note\n1,\n2,\n"))


def test_chinese_names_and_japanese_addresses_are_known_without_spaces_or_headers():
    people = table("a,b\n王建国,北京市朝阳区建国路88号\n李小明,上海市世纪大道100号\n陈静,广州市体育西路5号")
    assert typed(people)[0] == ("person_name", "a")
    firms = table("a,b\n株式会社山田製作所,東京都港区芝浦1-2-3\n佐藤商事株式会社,大阪市北区梅田2-4-9")
    assert typed(firms) == [("company_name", "a"), ("street", "b")]
