import csv
import gzip
import io
import json
from random import Random

import pytest

from matching.core.errors import InputError
from matching.io.reader import parse_table, read_table
from matching.io.settings import Layout
from tests.shared import SHARED, needs_shared

CLEAN = 'id,name,city\n007,"Muñoz, Irene",York\n2,Zoë Müller,\n'
ROWS = [{"id": "007", "name": "Muñoz, Irene", "city": "York"}, {"id": "2", "name": "Zoë Müller", "city": ""}]


def read(text, **layout):
    return parse_table(text.encode() if isinstance(text, str) else text, "people.csv", Layout(**layout))


@pytest.mark.parametrize(
    "saved",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.rstrip(",\n"),
        *(f"id{s}name{s}city\n007{s}Muñoz, Irene{s}York\n2{s}Zoë Müller{s}\n" for s in ";\t|"),
        "sep=;\nid;name;city\n007;Muñoz, Irene;York\n2;Zoë Müller;\n",
        'id, name, city\n007, "Muñoz, Irene", York\n2, Zoë Müller,\n',
    ],
)
def test_a_file_gives_the_same_rows_however_it_was_saved(saved):
    table = read(saved)
    assert (table.name, table.values.to_dicts(), table.warnings) == ("people", ROWS, ())


@pytest.mark.parametrize("title", ["Customers\n\n", "Customers,,\n,,\n", "# Exported 2020\n# From the shop\n"])
def test_a_title_is_passed_over_and_the_user_is_told(title):
    table = read(title + CLEAN)
    assert table.values.to_dicts() == ROWS
    assert table.lines.to_list() == [4, 5]
    assert "people.csv, line 3: this is taken as the header" in table.warnings[0]


@pytest.mark.parametrize(("last", "is_told"), [("Total,,3", True), ("Page 1 of 1", True), ("4,Total,", False)])
def test_a_footer_is_kept_and_the_user_is_told(last, is_told):
    table = read(f"id,name,city\n1,Ann,York\n2,Bob,Hull\n3,Cy,Bath\n{last}\n")
    assert table.values.height == 4
    assert ["line 5: this is read as a record" in warning for warning in table.warnings] == [True] * is_told


@pytest.mark.parametrize("header", [",name,", "id,,", ",,city"])
def test_a_header_with_unnamed_columns_does_not_cost_the_first_row(header):
    assert read(f"{header}\n1,Ann,York\n2,Bob,Hull\n3,Cy,Bath\n").values.height == 3


@pytest.mark.parametrize(
    "names",
    [["Ann", "Okafor, Chidi", "Zoe"], ["Okafor, Chidi", "Ann", "Zoe"], ["Ann", "Okafor; Chidi"], ["A|B", "C", "D"]],
)
def test_punctuation_in_a_file_of_one_column_is_part_of_the_values(names):
    assert read("\n".join(["name", *names])).values.to_dict(as_series=False) == {"name": names}


def test_the_header_line_and_separator_can_be_given():
    table = read("a;b\nx,y;z\n1,2;3\n", header_line=2, separator=",")
    assert table.values.to_dicts() == [{"x": "1", "y;z": "2;3"}]


def test_accented_capitals_in_utf_8_are_not_taken_for_windows_1252():
    rows = ["MARIE TREMBLAY, 12 RUE PRINCIPALE, QUÉBEC"] * 40
    assert read("name;at\n" + "".join(f"{row};1\n" for row in rows)).values["name"].to_list() == rows


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["THÉRÈSE CÔTÉ", "Hämäläinen Määttä"])
def test_a_named_encoding_is_believed_however_many_accents_there_are(name, encoding):
    saved = "id;name\n" + "".join(f"{at};{name}\n" for at in range(40))
    assert set(read(saved.encode(encoding), encoding=encoding).values["name"]) == {name}


def test_a_file_in_two_encodings_is_refused():
    with pytest.raises(InputError, match="Give its encoding"):
        read(("id,name\n" + "1,Müller GmbH\n" * 40).encode() + "2,Müller\n".encode("cp1252"))


def test_a_last_row_of_control_characters_is_no_fault():
    assert read("id,name,city\n1,a,b\n2,c,d\n3,e,f\n\x1f,\x1c,\n").values["id"][2] == "3"


def test_an_unknown_encoding_is_named():
    with pytest.raises(InputError, match="no encoding 'klingon'"):
        read(CLEAN, encoding="klingon")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ('id,name,city\n1,Acme,"\n2,Bolt,York\n3,Pipe,"\n4,Dray,Leeds\n', "line 2: a value in quotes runs over lines"),
        ("Customer list,,\n#,name,city\n1,Acme,York\n", "line 2: this is taken as the header, and what is above"),
        ("Customer list,,\nid,name,2020\n1,Acme,3\n", "line 1: this is taken as the header, though"),
        ("Customers, as of March 3, 2020\nid,name,city\n1,Acme,York\n2,Bolt,Hull\n", "line 2: this is read as a"),
        ("id,name,city,\n1,Lee,Hull,\n2,Smith, John,York\n", "line 3: there is a value beyond the last named"),
    ],
)
def test_what_may_have_been_meant_otherwise_is_pointed_out(text, warning):
    assert f"people.csv, {warning}" in read(text).warnings[0]


def test_an_address_of_several_lines_raises_no_doubt():
    assert read('id,name,address\n1,Acme,"1 High St,\nYork"\n').warnings == ()


def test_commas_in_a_title_and_in_amounts_are_not_the_separator():
    assert read("Kunden, Stand 2020\nname;betrag\n" + "Schmidt;1,5\n" * 30).values.row(0) == ("Schmidt", "1,5")


def test_spaces_after_separators_are_seen_past_quoted_separators():
    assert read('id, name, city\n1, "Smith,J", York\n2, "Lee,A", Hull\n').values.row(0) == ("1", "Smith,J", "York")


def test_another_encoding_can_be_given():
    assert read("name\nИван Петров\n".encode("cp1251"), encoding="cp1251").values.item() == "Иван Петров"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "people.csv is empty"),
        ("\n ,\n", "people.csv is empty"),
        ("id,name\n", "has a header but no rows"),
        ("id,Name,name\n1,2,3\n", "line 1: the header names the column 'name' 2 times"),
        ('id,name\n1,Ann\n2,"Bob\n3,Cy\n', "line 3: a quote is not closed"),
        ("id,name\n1,Ann\n2,Bob\n3,Cy,Jr\n", "line 4: the row has 3 cells"),
        ("id,name\n1,Ann,Jr\n2,Bob\n", "line 2: the row has 3 cells"),
        ("id,name\n1,Ann,York,UK,EU\n2,Bob,Hull,UK,EU\n", "line 2: the row has 5 cells"),
        ("id,name\n1,Ann\n2,B\0b\n", "line 3: there is a NUL"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause_and_the_line(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(("name", "text"), [("people.csv.gz", CLEAN), ("people.JSON.GZ", json.dumps(ROWS))])
def test_a_gzip_file_is_read_as_what_it_holds(name, text):
    data = gzip.compress(text[:20].encode()) + gzip.compress(text[20:].encode())
    table = parse_table(data, name)
    assert (table.name, table.values.to_dicts()) == ("people", ROWS)
    with pytest.raises(InputError, match="not a whole gzip file"):
        parse_table(data[:-9], name)


def test_a_header_line_beyond_the_end_is_named():
    with pytest.raises(InputError, match="empty from line 9 on"):
        read(CLEAN, header_line=9)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv cannot be read"):
        read_table(tmp_path / "absent.csv")


def test_small_tables_of_awkward_values_come_back_whole():
    values = ["", "", "Ann", "12", "a, b", "x;y", "p|q", 'say "hi"', "two\nlines", "1,5"]
    for seed in range(500):
        random = Random(seed)
        header = ["id", "name", "city", "note"][: random.randint(2, 4)]
        rows = [[str(at), *random.choices(values, k=len(header) - 1)] for at in range(random.randint(1, 12))]
        saved = io.StringIO()
        csv.writer(saved, delimiter=random.choice(",;\t|")).writerows([header, *rows])
        table = read(saved.getvalue())
        assert [table.values.columns, *map(list, table.values.rows())] == [header, *rows], saved.getvalue()


def test_no_line_of_a_ragged_file_is_lost_without_a_word():
    for seed in range(1500):
        random = Random(seed)
        lines = [
            random.choice(",;").join([f"row{at}", *random.choices(["", "a", "b c", "7"], k=random.randint(0, 3))])
            for at in range(random.randint(2, 7))
        ]
        try:
            table = read("\n".join(lines))
        except InputError as error:
            assert "line" in str(error)
        else:
            assert table.values.height == len(lines) - 1 or table.warnings, lines


@needs_shared
def test_the_public_conformance_files_are_read_as_their_makers_expect():
    paths = sorted(SHARED.glob("csv-conformance/*/*.csv"))
    assert paths
    for path in paths:
        expected, found = json.loads(path.with_suffix(".json").read_bytes()), read_table(path).values.to_dicts()
        if isinstance(expected, dict):
            expected = [row["describes"][0] for row in expected["tables"][0]["row"]]
            found = [{name: value for name, value in row.items() if value} for row in found]
        assert found == expected, path.name
