"""What the values of flags and statuses say, and what a header says of its column, by multilingual word lists."""

import re
from functools import cache, lru_cache

import polars as pl

from matching.normalise import fold, word_list

OPT_OUT, CONSENT, BLOCK, ACTIVE = "opt_out", "consent", "block", "active"
CHANNELS = ("email", "sms", "phone", "post")
_TICKS = ["✓", "✔", "☑", "✅", "+", "*"]
_OPPOSITE = {OPT_OUT: CONSENT, CONSENT: OPT_OUT, BLOCK: ACTIVE, ACTIVE: BLOCK}
_ANY_LETTERS = "7"
"""Takes the place of a * while an entry is folded."""


def said(values: pl.Series) -> pl.Series:
    """Values as the word lists spell them. A tick is a yes, and any number of zeros is a no."""
    return fold(values.str.strip_chars().replace(_TICKS, "yes")).str.replace(r"^0[0 ]*$", "no")


@cache
def words(*groups: str) -> list[str]:
    return [word for group, word in _entries() if group in groups]


@cache
def _entries() -> list[tuple[str, str]]:
    lines = (line.replace("*", _ANY_LETTERS).split(": ") for line in word_list("flags"))
    groups, entries = zip(*((group, entry) for group, line in lines for entry in line.split(", ")), strict=True)
    return list(zip(groups, fold(pl.Series(entries)), strict=True))


@lru_cache(maxsize=2_000)
def header_words(header: str) -> str:
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\D)(?=\d)|\.", " ", header)
    if parted.isascii():
        return " ".join(re.findall("[a-z0-9]+", parted.lower().replace("'", "")))
    return str(fold(pl.Series([parted])).item())


def mentions(header: str, *groups: str) -> bool:
    return bool(re.search(_pattern(*groups), header_words(header)))


def meaning_of(header: str) -> str | None:
    """What a yes in a column of this name means: OPT_OUT, CONSENT, BLOCK or ACTIVE. None where that is not certain."""
    text, subjects = header_words(header), ("marketing", "contact", *CHANNELS)
    is_about_contact = mentions(header, "consent", *subjects)
    if mentions(header, "refusal"):
        meaning, telling = OPT_OUT, _pattern("refusal")
    elif mentions(header, "blocking"):
        # A blocked or deleted contact is a person, and not a way of reaching one.
        meaning = OPT_OUT if mentions(header, "consent", "marketing", *CHANNELS) else BLOCK
        telling = _pattern("blocking")
    elif mentions(header, "consent"):
        meaning, telling = CONSENT, _pattern("consent")
    elif mentions(header, "activity"):
        meaning, telling = CONSENT if mentions(header, "marketing", *CHANNELS) else ACTIVE, _pattern("activity")
    elif is_about_contact and not re.sub(_pattern("negation", "allowing", "filler", *subjects), "", text).strip():
        # Any other word could turn the meaning round, as in "newsletter cancelled".
        meaning = _turned(CONSENT, text, _pattern(*subjects))
        return meaning if meaning == OPT_OUT or mentions(header, "marketing", "allowing") else None
    elif re.fullmatch(f"do ?not ?(?:{_bare(*subjects)})", text):
        return OPT_OUT
    else:
        return None
    return _turned(meaning, text, telling)


def channel_of(header: str) -> str | None:
    """The way of reaching someone that an opt-out or a consent is about. None if it is about all."""
    return next((channel for channel in CHANNELS if mentions(header, channel)), None)


def _turned(meaning: str, text: str, telling: str) -> str:
    """The opposite meaning if a word such as "not" comes before the telling word."""
    is_negated = re.search(f"{_pattern('negation')}.*{telling}", text) or re.search(r"\bun(?:b?lock|delet)", text)
    return _OPPOSITE[meaning] if is_negated or re.match(r"(?:do)?not[a-z]{4}|no(?:e?mail|consent)", text) else meaning


def _pattern(*groups: str) -> str:
    return rf"\b(?:{_bare(*groups)})\b"


@cache
def _bare(*groups: str) -> str:
    longest_first = sorted(words(*groups), key=len, reverse=True)
    return "|".join(entry.replace(_ANY_LETTERS, r"\w*").replace(" ", " ?") for entry in longest_first)
