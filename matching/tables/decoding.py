"""Bytes to text."""

import io
from itertools import islice

import chardet

from matching.errors import InputError

_RECOGNISED = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1250", "cp1251", "cp1252"]
_PRIORS = {"Windows-1252": 2}
"""Names are not prose: with equal priors, a file that holds Muñoz and Müller is often read as Muńoz."""
_LINES_TO_INSPECT, _BYTES_TO_INSPECT = 1_000, 200_000


def decode(data: bytes, origin: str, encoding: str | None = None) -> str:
    encoding = encoding or _detect(data, origin)
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise InputError(f"{origin} is not text in {encoding}. Give its encoding, or save it as UTF-8.") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"{origin}, line {line:,}: there is a NUL character, so this is not a text file.")
    return text


def _detect(data: bytes, origin: str) -> str:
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
    return encoding
