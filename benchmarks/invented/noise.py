"""The ways in which a value is written down differently, or wrongly."""

import unicodedata
from collections.abc import Sequence
from datetime import date

from anyascii import anyascii

from benchmarks.invented.dice import Dice

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEXT_KEY = {key: row[max(at - 1, 0) : at] + row[at + 1 : at + 2] for row in _KEYBOARD for at, key in enumerate(row)}
_MISHEARD = [
    pair.split(">")
    for pair in "ph>f ck>k ie>ei y>i i>y ll>l tt>t nn>n ss>s son>sen c>k z>s th>t ou>o ai>ay dt>t v>w rn>m".split(" ")  # noqa: SIM905
]
_SHORT = dict(
    pair.split(">")
    for pair in (  # noqa: SIM905
        "Street>St Road>Rd Avenue>Ave Lane>Ln Drive>Dr Court>Ct Place>Pl Square>Sq North>N South>S East>E West>W "
        "Straße>Str. straße>str. Platz>Pl. straat>str. avenue>av. boulevard>bd chemin>ch. rue>r. Calle>C/ "
        "Avenida>Av. Paseo>Pº Piazza>P.za Viale>V.le Via>V. Rua>R. gatan>g. vägen>v. Saint>St Services>Svcs "
        "Engineering>Eng International>Intl Manufacturing>Mfg Technologies>Tech Associates>Assoc Industries>Ind "
        "Construction>Constr Systems>Sys Laboratories>Labs Brothers>Bros Holdings>Hldgs Group>Grp Medical>Med "
        "Management>Mgmt National>Natl Building>Bldg &>and und>u. Black>Blk White>Wht Stainless>SS Wireless>WL"
    ).split(" ")
)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})
_DATES = (
    ("%Y-%m-%d", "%d/%m/%Y", "%d.%m.%Y", "%d %b %Y"),
    ("%Y-%m-%d", "%m/%d/%Y", "%b %d, %Y"),
    ("%Y-%m-%d", "%Y%m%d"),
)
_FAULTS = ("typo", "blank", "short", "cut", "format", "swap", "word", "slip")


class Habits:
    """What one source is prone to. Real files each have much of a few faults, and nothing of others."""

    def __init__(self, dice: Dice, noise: float) -> None:
        self.proneness = {fault: dice.one(0, 0.5, 1, 1, 2) for fault in _FAULTS}
        self.upper = dice.chance(0.2)
        self.ascii = noise > 0 and dice.chance(0.25)
        self.width = dice.one(20, 25, 30, 35)
        self.dates = dice.choice(_DATES)
        self.usual = dice.randrange(60)
        self.unknown = dice.one("", "", "", "", "", "n/a", "-", "unknown")


class Clerk:
    """Writes one row, with a source's habits and a degree of carelessness."""

    def __init__(self, dice: Dice, habits: Habits, noise: float) -> None:
        self.dice, self.habits, self.noise = dice, habits, noise
        self.case = dice.one(str.upper, str.lower, str.title) if dice.chance(0.2) else str

    def errs(self, fault: str, rate: float) -> bool:
        return self.dice.chance(rate * self.noise * self.habits.proneness[fault])

    def form(self, forms: Sequence[str]) -> str:
        """The source's usual one of several right ways to write something, or at times another."""
        return self.dice.choice(forms) if self.errs("format", 0.6) else forms[self.habits.usual % len(forms)]

    def optional(self, value: str, rate: float = 0.25) -> str:
        return self.habits.unknown if self.errs("blank", rate) else value

    def text(self, value: str, typos: float = 0.25) -> str:
        if self.errs("short", 0.6):
            value = " ".join(map(_shortened, value.split()))
        if self.habits.ascii or self.errs("format", 0.2):
            value = anyascii(value.translate(_UMLAUTS) if self.dice.chance(0.5) else value)
        if self.errs("typo", typos):
            value = self.typo(value)
            if self.errs("typo", 0.2):
                value = self.typo(value)
        if self.errs("format", 0.15):
            value = "".join(" " if c == "-" else c for c in value if c == "-" or unicodedata.category(c) != "Po")
        if self.errs("cut", 0.3):
            value = value[: self.habits.width]
        if self.dice.chance(0.03):
            value = value.replace(" ", "  ", 1) + " "
        return value

    def cased(self, value: str) -> str:
        return value.upper() if self.habits.upper else self.case(value)

    def typo(self, value: str) -> str:
        """One slip among the letters. Digits are left alone: they slip far more rarely."""
        letters = [at for at, letter in enumerate(value) if letter.isalpha()]
        if len(letters) < 4:
            return value
        if self.dice.chance(0.25) and (sounds := [pair for pair in _MISHEARD if pair[0] in value]):
            heard, written = self.dice.choice(sounds)
            return value.replace(heard, written, 1)
        at = self.dice.choice(letters if self.dice.chance(0.2) else letters[1:])
        head, letter, tail = value[:at], value[at], value[at + 1 :]
        near = self.dice.choice(_NEXT_KEY.get(letter.lower(), "aeiou"))
        return head + self.dice.one(tail, near + tail, letter * 2 + tail, tail[:1] + letter + tail[1:])

    def code(self, value: str, slips: float = 0.08) -> str:
        """A number or code, with or without its separators, and at times with a wrong, lost or swapped digit."""
        digits = [at for at, digit in enumerate(value) if digit.isdigit()]
        if len(digits) > 2 and self.errs("slip", slips):
            at = self.dice.choice(digits[:-1])
            head, digit, tail = value[:at], value[at], value[at + 1 :]
            value = head + self.dice.one(self.dice.fill("#") + tail, tail[:1] + digit + tail[1:], tail)
        return "".join(filter(str.isalnum, value)) if self.errs("format", 0.3) else value

    def date(self, day: date) -> str:
        if self.errs("swap", 0.15) and day.day <= 12:
            day = date(day.year, day.day, day.month)
        elif self.errs("slip", 0.12):
            safe = day.replace(day=min(day.day, 28))
            day = self.dice.one(
                safe.replace(year=day.year + self.dice.one(-10, -1, 1)),
                safe.replace(month=self.dice.randint(1, 12)),
                day.replace(day=self.dice.randint(1, 28)),
                date(day.year, 1, 1),
            )
        return day.strftime(self.form(self.habits.dates))


def _shortened(word: str) -> str:
    for ending in ("straße", "straat", "gatan", "vägen"):
        if word.endswith(ending):
            return word.removesuffix(ending) + _SHORT[ending]
    return _SHORT.get(word, word)
