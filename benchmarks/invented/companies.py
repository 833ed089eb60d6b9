"""Companies, with their sisters, branches and neighbours. An entity is a company at one site."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace

from benchmarks.invented.addresses import Address, Atlas, address_layout
from benchmarks.invented.dice import Dice
from benchmarks.invented.identifiers import (
    new_account,
    new_phone,
    new_vat,
    slug,
    written_account,
    written_phone,
    written_vat,
)
from benchmarks.invented.locales import ENGLISH_TRADES, pools
from benchmarks.invented.noise import Clerk
from benchmarks.invented.plan import Plan, Row

_CHANCES = {
    "street": 1.3,
    "town": 1.4,
    "postcode": 1.1,
    "region": 0.25,
    "country": 0.6,
    "phone": 0.7,
    "email": 0.5,
    "website": 0.3,
    "vat": 0.7,
    "account": 0.5,
    "trade": 0.25,
}
_HEADS = ("Al", "Nor", "Tek", "Vi", "Pro", "Me", "Sol", "Or", "Ka", "Lu", "Tri", "Ze", "In", "Bel", "Cor", "Dy", "Eu")
_MIDDLES = ("", "", "ra", "li", "ven", "mo", "ta", "ne", "di", "ro", "qua", "si")
_TAILS = ("tec", "via", "con", "max", "tron", "lux", "ra", "nova", "dex", "plan", "sys", "ris", "gen", "mar", "co")
_COMMON = ("United", "National", "Global", "Premier", "Central", "Royal", "Atlas", "Apex", "Euro", "Delta", "Star")
_DECIDING = (
    ("North", "South", "East", "West"),
    ("", "Holdings", "International", "Finance", "Management", "Group"),
    ("I", "II", "III", "IV"),
    ("Fund A", "Fund B", "Fund C", "Fund D"),
    ("No. 1", "No. 2", "No. 3", "No. 12"),
    ("2016", "2018", "2019", "2021"),
    ("", "Europe", "Asia", "Nordic", "Iberia"),
)
_REMARKS = ("DO NOT USE", "(old)", "- blocked", "c/o Accounts Payable", "(HQ)", "*duplicate*")


@dataclass(frozen=True)
class Company:
    stem: str
    trade: str
    form: tuple[str, ...]
    address: Address
    phone: str
    domain: str
    mailbox: str
    vat: str
    account: str
    deciding: str = ""
    kin: str = field(default="", compare=False)
    """How it is related to the others of its group, if it is."""


def coined_word(dice: Dice) -> str:
    return dice.choice(_HEADS) + dice.choice(_MIDDLES) + dice.choice(_TAILS)


class Companies:
    def __init__(self, dice: Dice, plan: Plan) -> None:
        self.dice, self.plan, self.atlas = dice, plan, Atlas(dice, plan)
        self.facts = {fact for fact, chance in _CHANCES.items() if dice.chance(chance * plan.richness)}
        if not self.facts & {"street", "town", "phone", "vat"}:
            self.facts.add(dice.one("street", "street", "town", "phone", "vat", "country"))
        self.known = {fact: dice.one(1, 1, 0.85, 0.6, 0.35) for fact in ("phone", "domain", "vat", "account")}
        self.formal = dice.one(0.2, 0.8, 1, 1)
        self.factors = [new_account(dice, plan.locales[0]) for _ in range(2)]

    def group(self) -> list[Company]:
        dice = self.dice
        first = self._company(self.atlas.address(self.atlas.locale()))
        if not dice.chance(self.plan.traps):
            return [first]
        others = range(dice.one(1, 1, 1, 2, 3))
        kind = dice.one("sisters", "sisters", "sisters", "branches", "branches", "building", "namesakes")
        if kind == "sisters":
            return [replace(one, kin="parent_or_sister") for one in self._sisters(first, len(others) + 1)]
        if kind == "branches" and self.facts & {"street", "town", "postcode"}:
            first = replace(first, kin="branch")
            return [first, *(self._branch(first) for _ in range(dice.one(1, 1, 2, 3, 8)))]
        if kind == "building":
            return [first, *(self._company(first.address) for _ in range(dice.one(1, 2, 4, 10)))]
        return [first, *(self._company(self.atlas.moved(first.address), first.stem) for _ in others)]

    def key(self, entity: Company) -> Hashable:
        """Sites that the set's columns cannot tell apart are not both kept."""
        site = [getattr(entity.address, fact) for fact in ("street", "town", "postcode") if fact in self.facts]
        return entity.stem, entity.trade, entity.deciding, entity.form, *site

    def later(self, entity: Company) -> Company:
        dice, locale = self.dice, entity.address.locale
        event = dice.choices(("move", "name", "form", "phone", "account", "mailbox"), (2, 1, 0.5, 4, 3, 4))[0]
        if event == "move":
            return replace(entity, address=self.atlas.moved(entity.address))
        if event == "name":
            return replace(entity, stem=self._stem(entity.address)) if "vat" in self.facts and entity.vat else entity
        if event == "form":
            return replace(entity, form=dice.choice(locale.legal_forms))
        if event == "phone":
            return replace(entity, phone=self._extension(entity) if dice.chance(0.5) else new_phone(dice, locale))
        if event == "account":
            return replace(entity, account=new_account(dice, locale))
        return replace(entity, mailbox=self._mailbox(entity.address))

    def layout(self) -> Callable[[Company, Clerk], Row]:
        dice, facts = self.dice, self.facts
        header = dice.one("name", "company", "company_name", "supplier_name", "organisation")
        overflows, write_address = dice.chance(0.12), address_layout(dice, facts)

        def write(company: Company, clerk: Clerk) -> Row:
            name, domain = self._name(company, clerk), company.domain
            row = {header: name}
            if overflows:
                cut = name.rfind(" ", 0, 28) if len(name) > 28 and " " in name[:28] else len(name)
                row = {"name1": name[:cut], "name2": name[cut:].strip()}
            row |= write_address(company.address, clerk)
            if "phone" in facts:
                row["phone"] = written_phone(company.phone, clerk)
            if "email" in facts:
                row["email"] = clerk.optional(domain and f"{company.mailbox}@{domain}", 0.35)
            if "website" in facts:
                row["website"] = clerk.optional(domain and clerk.form(("www.", "https://www.", "")) + domain, 0.35)
            if "vat" in facts:
                row["vat_number"] = written_vat(company.vat, clerk)
            if "account" in facts:
                row["bank_account"] = written_account(company.account, clerk)
            if "trade" in facts:
                row["industry"] = clerk.optional("Other" if clerk.errs("word", 0.3) else company.trade or "Other")
            return row

        return write

    def _name(self, company: Company, clerk: Clerk) -> str:
        dice, trade = self.dice, company.trade
        if clerk.errs("word", 0.12):
            trade = ""
        elif len(trade) > 7 and clerk.errs("short", 0.15):
            trade = trade[: dice.randint(4, 6)] + "."
        form = dice.choice(company.form) if clerk.errs("format", 0.8) else company.form[0]
        words = [company.stem, trade, company.deciding, "" if clerk.errs("word", 0.4) else form]
        if (company.address.locale.language in ("fr", "es", "pt", "pl")) != clerk.errs("swap", 0.06):
            words[:2] = trade, company.stem
        if clerk.errs("swap", 0.04):
            words.insert(0, words.pop())
        if clerk.errs("word", 0.1):
            words.append(dice.one(dice.choice(_REMARKS), company.address.town, f"t/a {coined_word(dice)}"))
        elif company.address.locale.language == "en" and clerk.errs("word", 0.05):
            words.insert(0, "The")
        return clerk.text(" ".join(filter(None, words)), 0.35)

    def _stem(self, address: Address) -> str:
        dice, pool = self.dice, pools(address.locale.code)
        one, other = (dice.popular(pool.surnames[: self.plan.names]) for _ in range(2))
        return dice.one(
            one,
            one,
            f"{one} & {other}",
            f"{one}-{other}",
            f"{dice.popular(pool.given['M'])} {one}",
            coined_word(dice),
            coined_word(dice),
            dice.fill("???"),
            dice.one(address.town, dice.choice(_COMMON), f"{dice.choice(_COMMON)} {one}"),
        )

    def _mailbox(self, address: Address) -> str:
        person = slug(self.dice.choice(pools(address.locale.code).surnames))
        return self.dice.one("info", "info", "sales", "accounts", "office", person, person)

    def _company(self, address: Address, stem: str = "") -> Company:
        dice, locale = self.dice, address.locale
        stem = stem or self._stem(address)
        trade = dice.popular(locale.trades if dice.chance(0.85) else ENGLISH_TRADES) if dice.chance(0.85) else ""
        has = {fact for fact, share in self.known.items() if dice.chance(share)}
        domain = f"{slug(stem)}{dice.one('', slug(trade), '-' + slug(trade or address.town))}.{locale.domain}"
        account = new_account(dice, locale) if "account" in has & self.facts else ""
        return Company(
            stem=stem,
            trade=trade,
            form=dice.popular(locale.legal_forms) if dice.chance(self.formal) else ("",),
            address=address,
            phone=new_phone(dice, locale) if "phone" in has else "",
            domain=domain if "domain" in has else "",
            mailbox=self._mailbox(address),
            vat=new_vat(dice, locale) if "vat" in has & self.facts else "",
            account=dice.choice(self.factors) if dice.chance(self.plan.traps / 8) else account,
        )

    def _extension(self, company: Company) -> str:
        return company.phone and company.phone[:-2] + self.dice.fill("##")

    def _sisters(self, first: Company, count: int) -> list[Company]:
        dice, locale = self.dice, first.address.locale
        how = dice.one("word", "word", "word", "trade", "form")
        if how == "form" and self.facts & {"vat", "account"}:
            named = [replace(first, form=form) for form in locale.legal_forms[:count]]
        elif how == "trade":
            named = [replace(first, trade=trade) for trade in dice.sample(locale.trades, count)]
        else:
            named = [replace(first, deciding=word) for word in dice.choice(_DECIDING)[:count]]
        one_vat, one_account, one_phone = dice.chance(0.1), dice.chance(0.15), dice.chance(0.6)
        return [
            replace(
                sister,
                vat=first.vat if one_vat or not first.vat else new_vat(dice, locale),
                account=first.account if one_account or not first.account else new_account(dice, locale),
                phone=first.phone if one_phone else self._extension(first),
                address=first.address if dice.chance(0.85) else self.atlas.moved(first.address),
            )
            for sister in named
        ]

    def _branch(self, of: Company) -> Company:
        dice, address = self.dice, self.atlas.address(of.address.locale)
        return replace(
            of,
            address=address,
            deciding=address.town if dice.chance(0.2) else "",
            phone=of.phone if dice.chance(0.15) else of.phone and new_phone(dice, address.locale),
            mailbox=dice.one(of.mailbox, slug(address.town)),
            account=of.account if dice.chance(0.7) else new_account(dice, address.locale),
        )
