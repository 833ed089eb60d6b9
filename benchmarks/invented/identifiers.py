"""Phone numbers, VAT numbers and bank accounts."""

from anyascii import anyascii
from stdnum import iban
from stdnum.util import get_cc_module

from benchmarks.invented.dice import Dice
from benchmarks.invented.locales import Locale
from benchmarks.invented.noise import Clerk

_VAT = {
    "DE": "%########",
    "GB": "%########",
    "FR": "##%########",
    "NL": "%########B01",
    "ES": "B########",
    "IT": "0######0%##",
    "PL": "%#########",
    "SE": "556#######01",
}


def slug(text: str) -> str:
    return "".join(filter(str.isalnum, anyascii(text).lower()))


def new_phone(dice: Dice, locale: Locale) -> str:
    """The calling code, the trunk prefix and the national number, with bars between."""
    return f"{locale.calling_code}|{locale.trunk}|{dice.fill(dice.choice(locale.phones))}"


def written_phone(phone: str, clerk: Clerk) -> str:
    if not phone:
        return ""
    country, trunk, number = phone.split("|")
    number = clerk.code(number)
    forms = (trunk + number, f"+{country} {number}", trunk + number.replace(" ", "-"), f"+{country}{slug(number)}")
    return clerk.optional(clerk.form(forms), 0.35)


def new_vat(dice: Dice, locale: Locale) -> str:
    """A VAT number that passes its check, or a plain tax number in a country without a pattern here."""
    if locale.country not in _VAT:
        return dice.fill("%#-#######")
    rules = get_cc_module(locale.country, "vat")
    while True:
        number = dice.fill(_VAT[locale.country])
        if locale.country == "FR":
            number = f"{(12 + 3 * int(number[2:])) % 97:02}{number[2:]}"
        if rules is None or rules.is_valid(number):
            return locale.country + number


def written_vat(vat: str, clerk: Clerk) -> str:
    if vat[:2].isalpha():
        vat = clerk.form((vat, vat, vat[2:], f"{vat[:2]} {vat[2:5]} {vat[5:]}"))
    return clerk.optional(clerk.code(vat), 0.35)


def new_account(dice: Dice, locale: Locale) -> str:
    if not locale.account:
        return dice.fill("%#########")
    national = dice.fill(locale.account)
    return locale.country + iban.calc_check_digits(f"{locale.country}00{national}") + national


def written_account(account: str, clerk: Clerk) -> str:
    spaced = " ".join(account[at : at + 4] for at in range(0, len(account), 4))
    return clerk.optional(clerk.code(clerk.form((account, spaced)), 0.03), 0.35)
