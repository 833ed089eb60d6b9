"""Tests on a few values, made in Python.

Polars takes longer to set up a call, and above all a pattern, than Python takes to read a few values. So cleaning one
record asks here which steps would change nothing, and skips them. The steps themselves are always Polars'.
"""

import re
from functools import lru_cache

import polars as pl

FEW = 500
_LONGEST = 120
"""Python's patterns backtrack, so they read no long value."""
_LETTER = re.compile(r"\\pL|\\p\{L\}")
_OTHER_SCRIPTS = re.compile(r"\\p\{(?:Han|Hiragana|Katakana|Hangul)\}")
_READ_OTHERWISE = re.compile(r"\[(?:\\.|[^\]\\])*(?:\\p|\[|&&|--|~~|\|\|)|\\[<>]|\\b\{")
"""What Python and Polars read differently: classes within a class, and further kinds of word boundary."""


def few(values: pl.Series) -> list[str] | None:
    """The values that are present, if they are few."""
    return [value for value in values.to_list() if value is not None] if len(values) <= FEW else None


def surely_lack(values: pl.Series, pattern: str) -> bool:
    """True only if no value has the pattern. Of many values, or any beyond plain ASCII, nothing is sure."""
    if (some := few(values)) is None or (compiled := _for_ascii(pattern)) is None:
        return False
    text = "".join(some)
    is_plain = text.isascii() and text.isprintable() and max(map(len, some), default=0) <= _LONGEST
    return is_plain and not any(map(compiled.search, some))


@lru_cache(maxsize=1_000)
def _for_ascii(pattern: str) -> re.Pattern[str] | None:
    pattern = _OTHER_SCRIPTS.sub("\u4e00", pattern)
    if _READ_OTHERWISE.search(pattern):
        return None
    try:
        return re.compile(_LETTER.sub("[A-Za-z]", pattern))
    except re.error:
        return None
