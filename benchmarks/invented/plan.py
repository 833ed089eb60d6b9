"""What a set is to be like, and what a family of entities must offer to fill it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Protocol, TypeVar

from benchmarks.invented.dice import Dice
from benchmarks.invented.locales import LOCALES, Locale
from benchmarks.invented.noise import Clerk

Row = dict[str, str]
Entity = TypeVar("Entity")


@dataclass(frozen=True)
class Plan:
    rows: int
    link: bool
    ledger: bool
    """Whether some entities have dozens of rows."""
    duplicates: float
    """The share of entities that have more than one row."""
    noise: float
    """From 0, when copies differ only in case and spacing, to over 1, when most of their fields have a fault."""
    traps: float
    """How often an entity comes with others that resemble it."""
    change: float
    """How often an entity has moved, been renamed or the like between two of its rows."""
    richness: float
    """The chance that an optional column exists."""
    names: int
    towns: int
    locales: tuple[Locale, ...]


class Family(Protocol[Entity]):
    def group(self) -> list[Entity]:
        """A new entity, at times with others that are easily taken for it."""

    def key(self, entity: Entity) -> Hashable:
        """What no two entities share."""

    def later(self, entity: Entity) -> Entity:
        """The same entity after a change in its life."""

    def layout(self) -> Callable[[Entity, Clerk], Row]:
        """A new way to spread the set's facts over columns."""


def draw_plan(dice: Dice, rows: int, duplicates: float, noise: float, *, link: bool, ledger: bool) -> Plan:
    english = [locale for locale in LOCALES if locale.language == "en"]
    home = dice.choice(english if dice.chance(0.3) else LOCALES)
    return Plan(
        rows=rows,
        link=link,
        ledger=ledger,
        duplicates=duplicates,
        noise=noise,
        traps=dice.one(0, 0.03, 0.1, 0.2, 0.35, 0.6),
        change=dice.one(0, 0.05, 0.1, 0.2, 0.35) if noise else 0,
        richness=dice.one(0.15, 0.4, 0.6, 0.8, 1),
        names=dice.one(60, 250, 1000, 4000, 4000),
        towns=dice.one(1, 4, 20, 80, 250),
        locales=(home, *dice.sample(LOCALES, dice.one(0, 0, 0, 1, 2, 5))),
    )
