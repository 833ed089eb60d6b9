"""Bytes to text."""

import io
import re
from itertools import islice
from typing import NamedTuple

import chardet

from matching.errors import InputError

_RECOGNISED = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1250", "cp1251", "cp1252"]
_PRIORS = {"Windows-1252": 2}
"""Names are not prose: with equal priors, a file that holds Muñoz and Müller is often read as Muńoz."""
_LINES_TO_INSPECT, _BYTES_TO_INSPECT = 1_000, 200_000
_CODE_PAGES = {"Windows-1250": "cp1250", "Windows-1251": "cp1251", "Windows-1252": "cp1252"}
_FEW_WORDS, _MANY_WORDS = 3, 20


class Detected(NamedTuple):
    encoding: str
    code_page: str | None = None
    """The same, if it is a single-byte one that the content shows beyond a guess."""


def decode(data: bytes, origin: str, encoding: str | None = None) -> str:
    encoding = encoding or detect(data, origin).encoding
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise InputError(f"{origin} is not text in {encoding}. Give its encoding, or save it as UTF-8.") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{origin}, line {line:,}: there is a NUL character, so this is not a text file.")
    return text


def detect(data: bytes, origin: str) -> Detected:
    """From the lines with accents, wherever they start. chardet knows its languages in lower case.

    Its best guess for the file's opening is wrong for one in eight Windows-1252 tables, and for a late first accent.
    """
    accented = (line.lower() for line in io.BytesIO(data) if not line.isascii())
    lines = dict.fromkeys(islice(accented, _LINES_TO_INSPECT))
    # UTF-16 is known by the places of its NULs.
    sample = opening if b"\0" in (opening := data[:_BYTES_TO_INSPECT]) else b"".join(lines)
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=_RECOGNISED, max_bytes=len(data) + 1)
    encoding = max(guesses, key=lambda guess: guess["confidence"] * _PRIORS.get(guess["encoding"] or "", 1))["encoding"]
    in_utf_8 = sum("\ufffd" not in line.decode(errors="replace") for line in lines)
    if not encoding or (encoding.startswith("Windows") and 0 < len(lines) <= 2 * in_utf_8):
        raise InputError(f"{origin} is not text in one encoding. Give its encoding, or save it as UTF-8.")
    confidences = {guess["encoding"]: guess["confidence"] for guess in guesses}
    is_shown = encoding in _CODE_PAGES and _is_shown(encoding, confidences, sample)
    return Detected(encoding, _CODE_PAGES[encoding] if is_shown else None)


def _is_shown(chosen: str, confidences: dict[str | None, float], sample: bytes) -> bool:
    """Whether it beats each other code page on words that the two read differently: clearly on a few, or on many."""
    words = set(re.findall(rb"[a-z\x80-\xff]+", sample))
    for other in _CODE_PAGES.keys() - {chosen}:
        telling = sum(word.decode(chosen, "replace") != word.decode(other, "replace") for word in words)
        lead = 1 if telling >= _MANY_WORDS else 2
        if telling < _FEW_WORDS or confidences[chosen] <= lead * confidences.get(other, 0):
            return False
    return True
