"""People, in households and with namesakes. An entity is a person."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache

from nicknames import NickNamer

from benchmarks.invented.addresses import Address, Atlas, address_layout
from benchmarks.invented.dice import Dice
from benchmarks.invented.identifiers import new_phone, slug, written_phone
from benchmarks.invented.locales import pools
from benchmarks.invented.noise import Clerk
from benchmarks.invented.plan import Plan, Row

_PROVIDERS = ("gmail.com", "outlook.com", "yahoo.com", "hotmail.com", "icloud.com", "gmx.net", "proton.me")
_CHANCES = {
    "street": 1.1,
    "town": 1.2,
    "postcode": 1,
    "region": 0.3,
    "country": 0.3,
    "born": 0.9,
    "phone": 0.8,
    "email": 0.8,
    "national_id": 0.4,
    "sex": 0.5,
    "title": 0.4,
    "middle": 0.6,
}
_nicknamer = cache(NickNamer)


@dataclass(frozen=True)
class Person:
    sex: str
    given: str
    middle: str
    surname: str
    born: date
    address: Address
    phone: str
    national_id: str
    email: str = ""
    generation: str = ""


class People:
    def __init__(self, dice: Dice, plan: Plan) -> None:
        self.dice, self.plan, self.atlas = dice, plan, Atlas(dice, plan)
        self.facts = {fact for fact, chance in _CHANCES.items() if dice.chance(chance * plan.richness)}
        if not self.facts & {"street", "born", "phone", "email", "national_id"}:
            self.facts.add(dice.one("street", "born", "phone", "email", "town"))
        self.known = {fact: dice.one(1, 1, 0.9, 0.6, 0.35) for fact in ("phone", "email", "national_id")}
        self.sharing = dice.one(0.1, 0.4, 0.8)

    def group(self) -> list[Person]:
        dice = self.dice
        first = self._person(self.atlas.address(self.atlas.locale()))
        if not dice.chance(self.plan.traps):
            return [first]
        if dice.chance(0.1):
            return self._parent_and_child(first)
        kinds = (self._spouse, self._child, self._twin, self._flatmate, self._namesake, self._neighbour)
        return [first, *(kind(first) for kind in dice.choices(kinds, (8, 4, 2, 2, 3, 1), k=dice.one(1, 1, 1, 2, 3)))]

    def key(self, entity: Person) -> Hashable:
        return entity.given, entity.surname, entity.born

    def later(self, entity: Person) -> Person:
        dice, locale = self.dice, entity.address.locale
        moves = dice.chance(0.55)
        if moves:
            entity = replace(entity, address=self.atlas.moved(entity.address))
        if dice.chance(0.25 if entity.sex == "F" else 0.02):
            new = self._surname(entity.address)
            entity = replace(entity, surname=dice.one(new, new, f"{entity.surname}-{new}"))
        if dice.chance(0.35 if moves else 0.5):
            entity = replace(entity, phone=new_phone(dice, locale))
        return replace(entity, email=self._email(entity)) if dice.chance(0.35) else entity

    def layout(self) -> Callable[[Person, Clerk], Row]:
        dice, facts = self.dice, self.facts
        shape = dice.one("split", "split", "split", "line", "line", "surname first")
        headers = dice.one(("first_name", "last_name"), ("given_name", "surname"), ("forename", "family_name"))
        born_header, write_address = dice.one("dob", "date_of_birth", "birth_date"), address_layout(dice, facts)
        suffix_column = dice.chance(0.3)

        def write(person: Person, clerk: Clerk) -> Row:
            title, given, middle, surname, generation = self._name(person, clerk)
            if shape == "split":
                row = {"title": title} if "title" in facts else {}
                row |= {headers[0]: given, **({"middle_name": middle} if "middle" in facts else {})}
                row[headers[1]] = surname if suffix_column else _joined(surname, generation)
                row |= {"suffix": generation} if suffix_column else {}
            elif (shape == "line") != clerk.errs("swap", 0.15):
                row = {"name": _joined(title, given, middle, surname, generation)}
            else:
                row = {"name": f"{_joined(surname, generation)}, {_joined(given, middle)}"}
            if "born" in facts:
                row[born_header] = clerk.optional(clerk.date(person.born))
            if "sex" in facts:
                sex = "MF".index(person.sex) ^ clerk.errs("slip", 0.02)
                row["sex"] = clerk.optional(clerk.form((("M", "male"), ("F", "female"))[sex]))
            row |= write_address(person.address, clerk)
            if "phone" in facts:
                row["phone"] = written_phone(person.phone, clerk)
            if "email" in facts:
                row["email"] = clerk.optional(clerk.typo(person.email) if clerk.errs("typo", 0.1) else person.email)
            if "national_id" in facts:
                row["national_id"] = clerk.optional(clerk.code(person.national_id, 0.15))
            return row

        return write

    def _name(self, person: Person, clerk: Clerk) -> tuple[str, str, str, str, str]:
        given, surname, locale = person.given, person.surname, person.address.locale
        middle = person.middle if "middle" in self.facts else ""
        if clerk.errs("short", 0.3) and locale.language == "en":
            given = self.dice.choice(sorted(_nicknamer().nicknames_of(given)) or [given]).title()
        elif clerk.errs("short", 0.12):
            given = given[0] + self.dice.one("", ".")
        elif middle and clerk.errs("swap", 0.04):
            given, middle = middle, ""
        if clerk.errs("word", 0.7):
            middle = self.dice.one("", middle[:1])
        if clerk.errs("word", 0.3):
            surname = max(surname.replace("-", " ").split(), key=len)
        given, surname = clerk.text(given, 0.2), clerk.text(surname)
        if clerk.errs("swap", 0.07):
            given, surname = surname, given
        if clerk.errs("blank", 0.03):
            given = ""
        title = "Dr" if person.born.toordinal() % 30 == 0 else locale.titles[person.sex == "F"]
        title = title if "title" in self.facts and not clerk.errs("blank", 0.4) else ""
        return title, given, middle, surname, "" if clerk.errs("word", 0.3) else person.generation

    def _given(self, address: Address, sex: str) -> str:
        return self.dice.popular(pools(address.locale.code).given[sex][: max(self.plan.names // 3, 40)])

    def _surname(self, address: Address) -> str:
        return self.dice.popular(pools(address.locale.code).surnames[: self.plan.names])

    def _person(
        self, address: Address, *, sex: str = "", given: str = "", surname: str = "", born: date | None = None
    ) -> Person:
        dice, locale = self.dice, address.locale
        sex = sex or dice.one("M", "F")
        if not surname:
            surname = self._surname(address)
            if locale.language in ("es", "pt") or dice.chance(0.03):
                surname += (" " if locale.language in ("es", "pt") else "-") + self._surname(address)
        person = Person(
            sex=sex,
            given=given or self._given(address, sex),
            middle=self._given(address, sex) if dice.chance(0.6) else "",
            surname=surname,
            born=born or date(1940, 1, 1) + timedelta(dice.randrange(365 * 62)),
            address=address,
            phone=new_phone(dice, locale) if dice.chance(self.known["phone"]) else "",
            national_id=dice.fill(locale.national_id) if dice.chance(self.known["national_id"]) else "",
        )
        return replace(person, email=self._email(person)) if dice.chance(self.known["email"]) else person

    def _email(self, person: Person) -> str:
        dice, given, surname = self.dice, slug(person.given), slug(person.surname)
        user = dice.one(f"{given}.{surname}", given[:1] + surname, given + surname[:1], f"{surname}_{given}", surname)
        ending = dice.one("", str(person.born.year)[2:], dice.fill("#"), dice.fill("###"))
        employer = f"{slug(self._surname(person.address))}.{person.address.locale.domain}"
        return f"{user}{ending}@{dice.popular(_PROVIDERS) if dice.chance(0.8) else employer}"

    def _at_home(self, person: Person, head: Person) -> Person:
        if self.dice.chance(self.sharing):
            person = replace(person, phone=head.phone)
        return replace(person, email=head.email) if self.dice.chance(self.sharing / 2) else person

    def _years_from(self, person: Person, least: int, most: int) -> date:
        days = self.dice.randint(least * 365, most * 365)
        return person.born + timedelta(days if person.born.year + most < 2012 else -days)

    def _spouse(self, of: Person) -> Person:
        sex = of.sex if self.dice.chance(0.05) else "MF"[of.sex == "M"]
        surname = of.surname if self.dice.chance(0.75) else ""
        return self._at_home(self._person(of.address, sex=sex, surname=surname, born=self._years_from(of, -5, 5)), of)

    def _child(self, of: Person) -> Person:
        return self._at_home(self._person(of.address, surname=of.surname, born=self._years_from(of, 20, 38)), of)

    def _twin(self, of: Person) -> Person:
        """Twins often have names that start alike, and national ids that were issued in a row."""
        dice, sex = self.dice, self.dice.one(of.sex, "M", "F")
        names = [name for name in pools(of.address.locale.code).given[sex] if name != of.given]
        alike = [name for name in names if name.startswith(of.given[: dice.one(1, 2)])] if dice.chance(0.4) else []
        twin = self._person(of.address, sex=sex, given=dice.choice(alike or names), surname=of.surname, born=of.born)
        if of.national_id[-1:].isdigit() and dice.chance(0.3):
            twin = replace(twin, national_id=of.national_id[:-1] + str((int(of.national_id[-1]) + 1) % 10))
        return self._at_home(twin, of)

    def _flatmate(self, of: Person) -> Person:
        return self._person(of.address, born=self._years_from(of, -4, 4))

    def _neighbour(self, of: Person) -> Person:
        return self._person(self.atlas.neighbour(of.address), surname=self.dice.one("", of.surname))

    def _namesake(self, of: Person) -> Person:
        return self._person(self.atlas.moved(of.address), sex=of.sex, given=of.given, surname=of.surname)

    def _parent_and_child(self, one: Person) -> list[Person]:
        born = self._years_from(one, 20, 38)
        other = self._at_home(
            self._person(one.address, sex=one.sex, given=one.given, surname=one.surname, born=born), one
        )
        parent, child = sorted((one, other), key=lambda person: person.born)
        # Without a suffix, only a fact of their own tells the two apart.
        if one.sex == "M" and (self.dice.chance(0.6) or "born" not in self.facts):
            elder, younger = self.dice.one(("Sr", "Jr"), ("Sr.", "Jr."), ("", "Jr"), ("II", "III"))
            return [replace(parent, generation=elder), replace(child, generation=younger)]
        return [parent, child] if self.facts & {"born", "national_id"} else [one]


def _joined(*words: str) -> str:
    return " ".join(filter(None, words))
