from random import Random

import pytest

from matching.io.reader import parse_table
from tests.matching.io.workbooks import workbook, xls

SUPPLIERS = "id;name;city;spend\n1;Acme;York;100.25\n2;Bolt;Hull;200.50\n3;Cray;Bath;50\n"
UNNUMBERED = "name;city;spend\nAcme;York;100\nBolt;Hull;200\nCray;Bath;50\n"


def read(text):
    return parse_table(text.encode() if isinstance(text, str) else text, "s.csv")


@pytest.mark.parametrize(
    ("above", "last"),
    [
        *((SUPPLIERS, last) for last in ("Total;;;350.75", ";Total:;;350.75", ";;;350.75", "Итого;;;350.75")),
        (SUPPLIERS, ";Razem;;350.76"),
        *((UNNUMBERED, f"{label};;350") for label in ("Grand total", "Gesamtsumme", "Total général", "Subtotal")),
        *((UNNUMBERED, f"{label};;350") for label in ("Total suppliers", "Razem", "Total 2026")),
        (SUPPLIERS, ";Total 2026;;350.75"),
        ("id;name;spend\n1;Acme;1.000,50 €\n2;Bolt;\n3;Cray;-0,25 €\n", "Summe;;1.000,25 €"),
        ("name;spend;refunds\nAcme;100;0\nBolt;200;0\n", "Total;300;0"),
    ],
)
def test_a_row_of_totals_is_left_out_and_the_user_is_told(above, last):
    table, line = read(above + last), above.count("\n") + 1
    assert (table.values.rows(), table.lines[-1]) == (read(above).values.rows(), line - 1)
    (note,) = table.warnings
    assert note.startswith(f"s.csv, line {line}: this row is left out, as it only sums 'spend'")


@pytest.mark.parametrize(
    ("above", "last"),
    [
        *((SUPPLIERS, last) for last in ("4;Total;Paris;350.75", "4;Total;;350.75", "6;Total;;350.75", "4;Total;;")),
        *((SUPPLIERS, last) for last in ("Total;;;351", ";Total;Paris;350.75", "Total;;;")),
        *((UNNUMBERED, last) for last in ("Total;Paris;350", "Total;;80", "Dray;;350")),
        ("name;spend\nShop1;100\nShop2;200\nShop3;50\n", "Dray;350"),
        ("title;name;spend\nMr;Lee;100\nMs;Roe;200\nMr;Yin;50\n", ";Dray;350"),
        ("name;id\nShell;1\nBP;2\n", "Total;3"),
        ("name;spend\nShell;100\nBP;0\n", "Total;100"),
        ("name;supplier_no\nShell;100\nEsso;200\n", "Total;300"),
        ("name;id;city\nShell;10;Ely\nEsso;20;Rye\n", "Total;30;"),
        ("email;name;orders\na@x.org;Ann;2\nb@x.org;Bob;1\nc@x.org;Cy;2\n", ";Dana Smith;5"),
        ("code;name;balance\nA1;Acme;10\nB2;Bee;20\nC3;Cee;30\n", "MISC;;60"),
        (UNNUMBERED, "Totally Tiles;;350"),
        ("id\n10\n20\n", "30"),
    ],
)
def test_a_row_that_could_be_a_record_stays(above, last):
    assert read(above + last).values.row(-1) == tuple(last.split(";"))


@pytest.mark.parametrize("save", [workbook, xls])
def test_a_workbooks_totals_are_left_out_too(save):
    table = read(save(S=[["name", "spend"], ["Total", 0.1], ["Bolt", 0.2], [], ["Total", 0.1 + 0.2]], left=1))
    assert table.values.rows() == [("Total", "0.1"), ("Bolt", "0.2")]


def test_a_record_with_a_key_stays_though_it_is_called_total_and_its_amount_is_the_sum():
    for seed in range(50):
        random = Random(seed)
        amounts, key = random.choices(range(1, 9), k=random.randint(2, 6)), random.choice(["{}", "S{}", "{}0"])
        rows = [*(f"Acme,{amount}" for amount in amounts), f"Total,{sum(amounts)}"]
        text = "id,name,spend\n" + "".join(f"{key.format(at)},{row}\n" for at, row in enumerate(rows, 1))
        assert read(text).values.height == len(rows), text
