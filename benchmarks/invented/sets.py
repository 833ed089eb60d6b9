"""Plans the sets, and fills each with the rows of its entities."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, cycle, islice
from typing import Any

import polars as pl

from benchmarks.invented.addresses import Addresses
from benchmarks.invented.companies import Companies
from benchmarks.invented.dice import Dice
from benchmarks.invented.noise import Clerk, Habits
from benchmarks.invented.people import People
from benchmarks.invented.plan import Entity, Family, Plan, Row, draw_plan
from benchmarks.invented.products import Products

_FAMILIES: dict[str, Callable[[Dice, Plan], Family[Any]]] = {
    "people": People,
    "companies": Companies,
    "addresses": Addresses,
    "products": Products,
}
_TURNS = ("people", "companies", "products", "people", "companies", "addresses", "people", "companies")
_SETS_OF_EACH_SIZE = 32
_DUPLICATES = (0, 0, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.55, 0.7, 0.7)
_NOISE = (0, 0.15, 0.3, 0.45, 0.6, 0.8, 1, 1.3, 1.7)

Written = dict[str, list[tuple[int, Row]]]
"""For each table, its rows and the entity of each."""
Made = dict[int, tuple[int, Any]]
"""For each entity, the number of the group that it was made with, and its facts before any change."""


@dataclass(frozen=True)
class InventedSet:
    name: str
    family: str
    tables: dict[str, pl.DataFrame]
    """All text, with "" for a blank. The first column, `id`, is unique over the tables."""
    link: bool
    """Whether these are two tables, neither of which holds an entity twice."""
    truth: dict[str, int]
    """The entity of each id."""
    made: Made


def invented_sets(seed: int = 0) -> Iterator[InventedSet]:
    """Tiny sets of 3 to 60 rows, then larger ones of 200 to 3,000. A seed always gives the same sets."""
    for size, least, most in (("tiny", 3, 60), ("large", 200, 3000)):
        dealer = Dice(f"{seed} {size}")
        turns = list(islice(cycle(_TURNS), _SETS_OF_EACH_SIZE))
        shares = {family: _dealt(dealer, _DUPLICATES, turns.count(family)) for family in _FAMILIES}
        noises = {family: _dealt(dealer, _NOISE, turns.count(family)) for family in _FAMILIES}
        for number, family in enumerate(turns):
            name = f"{family}-{size}-{number:02}"
            dice = Dice(f"{seed} {name}")
            rows = round(least * (most / least) ** dice.random() ** (0.7 if size == "tiny" else 1))
            link, ledger = (
                size == "large" and number % 5 == 0,
                size == "large" and number % 10 in (1, 4) and number < 22,
            )
            duplicates, noise = shares[family].pop(), noises[family].pop()
            if size == "tiny" and duplicates:
                duplicates = max(duplicates, 0.15)
            plan = draw_plan(dice, rows, duplicates, max(noise, 0.35) if ledger else noise, link=link, ledger=ledger)
            made = Made()
            written = (_linked if link else _duplicated)(dice, plan, _FAMILIES[family](dice, plan), made)
            yield _tabulated(dice, name, family, written, made)


def _dealt(dice: Dice, levels: Sequence[float], sets: int) -> list[float]:
    """A level for each set, spread from the lowest to the highest so that even a few sets cover the range."""
    return dice.sample([levels[round(at * (len(levels) - 1) / (sets - 1))] for at in range(sets)], sets)


def _entities(family: Family[Entity], made: Made) -> Iterator[tuple[int, Entity]]:
    seen: set[Hashable] = set()
    for group in count():
        for entity in family.group():
            if (key := family.key(entity)) not in seen:
                seen.add(key)
                made[len(seen)] = group, entity
                yield len(seen), entity


def _row(dice: Dice, habits: Habits, noise: float, write: Callable[[Entity, Clerk], Row], entity: Entity) -> Row:
    # Faults come together: some rows are typed with care, and some in haste.
    clerk = Clerk(dice, habits, noise * dice.one(0.3, 0.7, 1, 1.5))
    return {column: clerk.cased(value) for column, value in write(entity, clerk).items()}


def _duplicated(dice: Dice, plan: Plan, family: Family[Entity], made: Made) -> Written:
    write = family.layout()
    sources = [Habits(dice, plan.noise) for _ in range(dice.one(1, 1, 2, 3) if plan.noise else 1)]
    first_noise, further = plan.noise * dice.one(0.1, 0.4, 1), dice.one(0.1, 0.3, 0.5)
    rows: list[tuple[int, Row]] = []
    for number, entity in _entities(family, made):
        copies = 1
        if plan.ledger and len(rows) < plan.rows * 0.7 and (number == 1 or dice.chance(0.04)):
            copies = min(round(20 * 10 ** dice.random()), plan.rows // 4)
        elif dice.chance(plan.duplicates):
            copies = 2
            while dice.chance(further):
                copies += 1
        # However many rows an entity has, its life has few changes.
        change = plan.change * min(1, 3 / copies)
        for copy in range(min(copies, plan.rows - len(rows))):
            if copy and dice.chance(change):
                entity = family.later(entity)
            rows.append((number, _row(dice, dice.choice(sources), plan.noise if copy else first_noise, write, entity)))
        if len(rows) == plan.rows:
            break
    return {"records": rows}


def _linked(dice: Dice, plan: Plan, family: Family[Entity], made: Made) -> Written:
    write_left = family.layout()
    write_right = family.layout() if dice.chance(0.35) else write_left
    left_habits, right_habits = Habits(dice, plan.noise), Habits(dice, plan.noise)
    overlap, to_left = 0.1 + plan.duplicates, dice.one(0.5, 0.5, 0.2, 0.85)
    left: list[tuple[int, Row]] = []
    right: list[tuple[int, Row]] = []
    for number, entity in _entities(family, made):
        in_both, in_left = dice.chance(overlap) and len(left) + len(right) + 1 < plan.rows, dice.chance(to_left)
        if in_both or in_left:
            left.append((number, _row(dice, left_habits, plan.noise / 3, write_left, entity)))
        if in_both or not in_left:
            entity = family.later(entity) if in_both and dice.chance(plan.change) else entity
            right.append((number, _row(dice, right_habits, plan.noise, write_right, entity)))
        if len(left) + len(right) == plan.rows:
            break
    return {"left": left, "right": right}


def _tabulated(dice: Dice, name: str, family: str, written: Written, made: Made) -> InventedSet:
    """Shuffles before it numbers, so that neither a row's place nor its id gives its entity away."""
    tables, numbers = {}, count(1)
    truth: dict[str, int] = {}
    for table, rows in written.items():
        dice.shuffle(rows)
        ids = [f"r{next(numbers)}" for _ in rows]
        truth |= {id_: entity for id_, (entity, _) in zip(ids, rows, strict=True)}
        tables[table] = pl.DataFrame({"id": ids} | {column: [row[column] for _, row in rows] for column in rows[0][1]})
    return InventedSet(name, family, tables, link=len(tables) > 1, truth=truth, made=made)
