"""A spreadsheet's numbers as text. A format matters only where it pads a code with zeros, or makes a date."""

import re
from datetime import datetime, timedelta
from functools import lru_cache
from operator import ge, gt, le, lt

from matching.core import InputError
from matching.io.table import as_text

EXACT_IN_A_FLOAT = 2**53
DAY_ZERO, DAY_ZERO_OF_1904 = datetime(1899, 12, 30), datetime(1904, 1, 1)
UNCALCULATED = "the formula has no saved result. Open the workbook, have it calculated, and save it again."
_PADDING = re.compile(r"(?=.*0.*0)[0\- ()/]+|0#[#\- ()/.]+")
_SECTION = re.compile(r"(?:\[(?:(?P<sign>[<>]=?)(?P<bound>\d+)|[^]]*)\])*(?P<places>.*)")
_COMPARISONS = {"<": lt, "<=": le, ">": gt, ">=": ge}


def number_text(stored: str, code: str, place: str) -> str:
    if not stored.lstrip("-").isdigit():
        if abs(float(stored)) < EXACT_IN_A_FLOAT:
            return as_text(float(stored))
        raise InputError(
            f"{place}: {stored} is stored as a number, and has lost its last digits. "
            "Format the column as text, and enter or export its values again."
        )
    if not (places := pads(code) and stored.isdigit() and _places(code, int(stored))):
        return stored
    # The format's first zero takes any digits that are left over.
    digits = stored.zfill(count := places.count("0"))
    parts = iter([digits[: len(digits) - count + 1], *digits[len(digits) - count + 1 :]])
    return re.sub("0", lambda _: next(parts), places)


def serial_text(days: float, day_zero: datetime, *, is_duration: bool = False) -> str:
    """Write a count of days as the date, time or duration that it stands for. One past any calendar stays a number."""
    try:
        span = timedelta(seconds=round(days * 86_400))
        if is_duration or -1 < days < 0:
            return as_text(span)
        return as_text((day_zero + span).time() if 0 <= days < 1 else day_zero + span)
    except OverflowError:
        return as_text(days)


@lru_cache
def pads(code: str) -> bool:
    """Whether a format writes leading zeros, as 00000 does for a postcode."""
    return bool(_places(code, 0) or _places(code, EXACT_IN_A_FLOAT))


def _places(code: str, number: int) -> str:
    """Return the section of a format that a whole number gets, with a zero for each digit, if that section pads it."""
    for section in filter(None, map(_SECTION.match, re.sub(r'[\\"]', "", code).split(";"))):
        if not section["sign"] or _COMPARISONS[section["sign"]](number, int(section["bound"])):
            return section["places"].replace("#", "0") if _PADDING.fullmatch(section["places"]) else ""
    return ""
