import random

from matching.core.errors import InputError
from matching.io import delimited, reader, regular

CELLS = ["a", "", " ", "é 1", '"a,b"', '"a""b"', '""', "#a", "null", "a\tb", '" a "', "\u2028", "\x0b"]
ODD = ['a"b', '"a"b', '"a\nb"', "a,b", '"', "a\rb", "\ufeff", "\r"]


def outcome(data):
    try:
        table = reader.parse_table(data, "a.csv")
    except InputError as error:
        return str(error)
    return table.values.columns, table.values.rows(), table.lines.to_list()


def test_the_quick_way_gives_what_the_csv_module_gives(monkeypatch):
    chance, files = random.Random(1), []
    for _ in range(250):
        rows = [",".join(chance.choices(CELLS * 8 + ODD, k=3)) for _ in range(chance.randint(0, 5))]
        end = chance.choice(["\n", "\r\n"])
        lines = [*chance.choice([[], [], ["Title", ""]]), "x,y,z", *rows]
        files.append((end.join(lines) + end * chance.randint(0, 2)).encode())
    taken = []
    monkeypatch.setattr(regular, "_CHARACTERS_IN_A_PIECE", 10)
    monkeypatch.setattr(delimited, "regular_rows", lambda *a: taken.append(rows := regular.regular_rows(*a)) or rows)
    quick = list(map(outcome, files))
    assert sum(rows is not None for rows in taken) > 80
    monkeypatch.setattr(delimited, "regular_rows", lambda *_: None)
    assert quick == list(map(outcome, files))
