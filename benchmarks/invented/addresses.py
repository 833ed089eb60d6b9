"""Addresses: of people and companies, and as entities themselves."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, replace

from benchmarks.invented.dice import Dice
from benchmarks.invented.locales import Locale, pools
from benchmarks.invented.noise import Clerk
from benchmarks.invented.plan import Plan, Row


@dataclass(frozen=True)
class Address:
    locale: Locale
    town: str
    region: str
    postcode: str
    street: str
    number: str
    flat: str


class Atlas:
    """The towns of one set. A street of a town keeps its postcode, and a town the start of its postcodes."""

    def __init__(self, dice: Dice, plan: Plan) -> None:
        self.dice, self.plan = dice, plan
        self.flats = dice.one(0, 0.1, 0.3, 0.6)
        self.streets = dice.one(40, 200, 800)
        self.towns = {
            locale: [
                (town, dice.choice(pools(locale.code).regions), dice.fill(locale.postcode))
                for town in dice.sample(pools(locale.code).towns, min(plan.towns, len(pools(locale.code).towns)))
            ]
            for locale in plan.locales
        }
        self.postcodes: dict[tuple[str, str], str] = {}

    def locale(self) -> Locale:
        return self.dice.popular(self.plan.locales)

    def address(self, locale: Locale, town: str | None = None) -> Address:
        dice, towns = self.dice, self.towns[locale]
        town, region, code = next(each for each in towns if each[0] == town) if town else dice.popular(towns)
        street = dice.popular(pools(locale.code).streets[: self.streets])
        varying = 3 if "?" in locale.postcode else 1
        postcode = self.postcodes.setdefault((town, street), code[:-varying] + dice.fill(locale.postcode[-varying:]))
        number = str(dice.popular(range(1, 9000 if locale.country == "US" else 220)))
        flat = str(dice.randint(1, 30)) if dice.chance(self.flats) else ""
        return Address(locale, town, region, postcode, street, number + "a" * dice.chance(0.04), flat)

    def moved(self, old: Address) -> Address:
        return self.address(old.locale, old.town if self.dice.chance(0.55) else None)

    def neighbour(self, of: Address) -> Address:
        if of.flat and self.dice.chance(0.75):
            return replace(of, flat=str(int(of.flat) + self.dice.one(1, 1, 2, 3, 10)))
        number = int(of.number.rstrip("ab"))
        others = (number + 1, number + 2, number + 2, number + 4, number + 10, f"{number}b")
        return replace(of, number=str(self.dice.choice(others)))


def address_layout(dice: Dice, facts: Collection[str]) -> Callable[[Address, Clerk], Row]:
    """Writes those of street, town, postcode, region and country that are among the facts."""
    shape = dice.one("line", "split", "split", "split", "two lines", "parts") if "street" in facts else "split"
    street_header, town_header = dice.one("street", "address", "address1"), dice.one("city", "town")
    postcode_header = dice.one("postcode", "zip", "postal_code")

    def write(address: Address, clerk: Clerk) -> Row:
        locale = address.locale
        street, number = clerk.text(address.street), clerk.code(address.number, 0.04)
        if clerk.errs("word", 0.06):
            number = ""
        flat = address.flat if not clerk.errs("word", 0.2) else ""
        unit = flat and f"{clerk.form(locale.flat_words)} {flat}"
        house = (
            f"{number} {street}" if locale.number_first != clerk.errs("swap", 0.05) else f"{street} {number}"
        ).strip()
        line = f"{unit}, {house}" if locale.country in ("GB", "AU", "IN") else f"{house}, {unit}"
        row = {street_header: clerk.optional(line.strip(", "), 0.08)} if "street" in facts else {}
        if shape == "two lines":
            lines = (unit, house) if unit and clerk.errs("swap", 0.3) else (house, unit)
            row = {"address1": lines[0], "address2": lines[1]}
        elif shape == "parts":
            row = {"house_number": number, "street": street, "flat": flat}
        rest = {
            "town": (town_header, clerk.text(address.town, 0.15)),
            "region": ("state", address.region),
            "postcode": (postcode_header, clerk.code(address.postcode, 0.1)),
            "country": ("country", clerk.form(locale.country_names)),
        }
        order = list(rest) if locale.language == "en" or shape != "line" else ["postcode", "town", "region", "country"]
        for header, value in (rest[fact] for fact in order if fact in facts):
            row[header] = "" if clerk.errs("blank", 0.15) else value
        return {"address": ", ".join(filter(None, row.values()))} if shape == "line" else row

    return write


class Addresses:
    """An entity is a front door: the next house and the next flat are others."""

    def __init__(self, dice: Dice, plan: Plan) -> None:
        self.dice, self.plan, self.atlas = dice, plan, Atlas(dice, plan)
        self.facts = {"street", dice.one("town", "postcode")}
        self.facts |= {fact for fact in ("town", "postcode", "region", "country") if dice.chance(plan.richness)}

    def group(self) -> list[Address]:
        group = [self.atlas.address(self.atlas.locale())]
        if self.dice.chance(self.plan.traps + 0.05):
            for _ in range(self.dice.one(1, 1, 2, 4, 9)):
                group.append(self.atlas.neighbour(group[-1]))
        return group

    def key(self, entity: Address) -> Hashable:
        return entity

    def later(self, entity: Address) -> Address:
        """The post office has redrawn its codes."""
        if not self.dice.chance(0.2):
            return entity
        return replace(entity, postcode=entity.postcode[:-1] + self.dice.fill(entity.locale.postcode[-1]))

    def layout(self) -> Callable[[Address, Clerk], Row]:
        return address_layout(self.dice, self.facts)
