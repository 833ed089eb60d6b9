"""Two systems' exports of partly the same customers or suppliers, each under its own headers and in its own layout."""

import random

import polars as pl

from tests.matching.learning.invented import GIVEN, TRADES, Inventor

_SURNAMES = (
    "Smith Taylor Wilson Davies Evans Walker Wright Roberts Hughes Clarke Patel Cooper Morris Turner Baker Harrison "
    "Schmidt Fischer Wagner Becker Hoffmann Richter Dubois Moreau Garcia Fernandez Rossi Novak Jansen Kowalski"
)


def _homes(invent):
    towns = [(invent.word().title(), f"LS{number}") for number in range(1, 21)]
    while True:
        town, area = invent.random.choice(towns)
        yield {
            "number": str(invent.random.randint(1, 150)),
            "street": f"{invent.word().title()} {invent.random.choice(['Road', 'Lane', 'Street'])}",
            "town": town,
            "postcode": f"{area} {invent.random.randint(1, 9)}{invent.word()[:2].upper()}",
            "phone": f"07{invent.digits(3)} {invent.digits(6)}",
        }


def _split(things):
    """The first two thirds, and the last two thirds."""
    return pl.DataFrame(things[: 2 * len(things) // 3]), pl.DataFrame(things[len(things) // 3 :])


def _numbered(frame, name, prefix):
    return frame.select(pl.format(f"{prefix}{{}}", pl.int_range(pl.len()) + 5001).alias(name), pl.all())


def customers(count=150):
    invent = Inventor(1)
    pick = invent.random.choice
    people = [
        {"given": pick(GIVEN.split()).title(), "surname": pick(_SURNAMES.split()), "born": invent.date()}
        | {"mail": f"{invent.word()}@mail.example", **home}
        for _, home in zip(range(count), _homes(invent), strict=False)
    ]
    one, other = _split(people)
    club = one.select(
        Nachname="surname", Vorname="given", Geboren="born", Nr_="number", Weg="street", Ort="town", PLZ="postcode"
    ).with_columns(Festnetz=one["phone"], Post=one["mail"])
    shop = other.select(
        buyer=pl.format("{} {}", "given", "surname"),
        contact="mail",
        ship_to=pl.format("{} {}, {} {}", "number", "street", "town", "postcode"),
        cell=pl.col("phone").str.replace(" ", ""),
        dob=pl.col("born").str.to_date().dt.to_string("%d.%m.%Y"),
    )
    return {"club": _numbered(club, "Mitglied", "M"), "shop": _numbered(shop, "ref", "S")}


def suppliers(count=150):
    invent = Inventor(2)
    firms = [
        {"name": f"{invent.word().title()} {invent.word().title()} {invent.random.choice(TRADES.split())} Limited"}
        | {"vat": invent.digits(9), **home}
        for _, home in zip(range(count), _homes(invent), strict=False)
    ]
    one, other = _split(firms)
    erp = one.select(
        LINE_A=pl.col("name").str.head(30),
        LINE_B=pl.col("name").str.slice(30),
        ROAD=pl.format("{} {}", "number", "street"),
        LOC="town",
        PCD="postcode",
        FISCAL="GB" + pl.col("vat"),
    )
    ledger = other.select(
        exemption="vat", payee="name", area="postcode", where=pl.format("{} {}", "number", "street"), borough="town"
    )
    return {"erp": _numbered(erp, "KEY", "E"), "ledger": _numbered(ledger, "row_id", "L")}


def keys_of(exports):
    return {name: frame.columns[0] for name, frame in exports.items()}


def cluttered(frame, seed=3):
    """With an account number, a date of entry, a status and an amount, none of which says who is who."""
    dice, rows = random.Random(seed), range(frame.height)
    return frame.with_columns(
        x1=pl.Series([str(dice.randrange(10**8, 10**9)) for _ in rows]),
        x2=pl.Series([f"{dice.randint(2012, 2025)}-{dice.randint(1, 12):02}-{dice.randint(1, 28):02}" for _ in rows]),
        x3=pl.Series([dice.choice(["gold", "gold", "plain", "trial"]) for _ in rows]),
        x4=pl.Series([f"{dice.uniform(0, 500):.2f}" for _ in rows]),
    )
