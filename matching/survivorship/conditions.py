"""The table of tests that a condition can put to a record's values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import polars as pl

from matching.normalise import Vocabulary, is_marked, listed
from matching.survivorship.meanings import said, words


@dataclass(frozen=True)
class Test:
    title: str
    finds: Callable[[pl.Series, pl.Series, Sequence[str]], pl.Series]
    """Takes values, whether each is neither blank nor a placeholder, and the condition's own list."""
    example: str = ""
    """A value that passes."""
    is_negated: bool = False
    """Whether a record passes if none of its columns is found, rather than if any is."""


def _says_no(values: pl.Series, real: pl.Series, own: Sequence[str]) -> pl.Series:
    return said(values).is_in(words("no", "opted_out"))


def _says_yes(values: pl.Series, real: pl.Series, own: Sequence[str]) -> pl.Series:
    word = said(values)
    return word.is_in(words("yes")) | real & ~word.is_in(words("no", "opted_out"))


def _among(group: str) -> Callable[[pl.Series, pl.Series, Sequence[str]], pl.Series]:
    return lambda values, real, own: said(values).is_in(words(group))


def _negated(test: Test, title: str) -> Test:
    return replace(test, title=title, example="", is_negated=True)


_YES = Test("Says yes: anything but a blank or a no", _says_yes, "yes")
_NO = Test("Says no, such as false, 0 or nein", _says_no, "no")
_FILLED = Test("Has a value", lambda values, real, own: real)
_LISTED = Test("Is one of these", lambda values, real, own: listed(values, own))

TESTS = {
    "is_yes": _YES,
    "is_not_yes": _negated(_YES, "Is blank or says no"),
    "is_no": _NO,
    "is_not_no": _negated(_NO, "Is blank or says yes"),
    "one_of": _LISTED,
    "none_of": _negated(_LISTED, "Is none of these"),
    "filled": _FILLED,
    "blank": _negated(_FILLED, "Is blank or a placeholder"),
    "opted_out": Test("Says opted out, such as unsubscribed", _among("opted_out"), "opted out"),
    "in_use": Test("Is no status such as blocked or deleted", _among("out_of_use"), is_negated=True),
    "unmarked": Test(
        "Has no remark such as DO NOT USE", lambda values, real, own: is_marked(values, Vocabulary()), is_negated=True
    ),
}
