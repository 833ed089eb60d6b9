"""Grade phone numbers and e-mail addresses. A record holds a set of each, and the best pair of them decides."""

from collections.abc import Callable

import numpy as np
import polars as pl

from matching.compare.grades import EQUAL, PARTIAL, SLIP, UNLIKE, Grader, Grades
from matching.compare.words import edit_counts
from matching.core import Flags, Ints, expand_counts
from matching.normalise import Column, NormalisedRecords, Vocabulary, look_up_names

MAX_ITEMS = 10
"""The most numbers or addresses of one record that are compared."""
_SHORTEST_LOCAL_NUMBER = 6
_SHORTEST_JOINED_WORD = 5


class _Sets:
    """The items that each record lists in one column, parted by spaces."""

    def __init__(self, column: Column) -> None:
        self._codes, self.items = column.codes, column.values
        self._are_single = not column.values.str.contains(" ", literal=True).any()
        if not self._are_single:
            split = column.values.str.split(" ").list.head(MAX_ITEMS)
            self.items, self._sizes = split.explode(), split.list.len().cast(pl.Int64).to_numpy()
            self._starts = np.cumsum(self._sizes) - self._sizes

    def best(self, grade: Callable[[Ints, Ints], list[Grades]], left: Ints, right: Ints) -> list[Grades]:
        """For pairs of rows, the highest grades that any item of one has with any of the other."""
        one, other = self._codes[left], self._codes[right]
        if self._are_single or not len(left):
            return grade(one, other)
        counts = self._sizes[one] * self._sizes[other]
        pair, cell = expand_counts(counts)
        first, second = np.divmod(cell, self._sizes[other][pair])
        grades = grade(self._starts[one][pair] + first, self._starts[other][pair] + second)
        return [np.maximum.reduceat(aspect, np.cumsum(counts) - counts) for aspect in grades]


def phone(normalised: NormalisedRecords, field: str) -> Grader:
    sets = _Sets(normalised.column(f"{field}.all"))
    number, length = sets.items.cast(pl.Int64).to_numpy(), sets.items.str.len_bytes().cast(pl.Int64).to_numpy()
    edits = edit_counts(sets.items, most=1)

    def grade(left: Ints, right: Ints) -> list[Grades]:
        grades = np.full(len(left), UNLIKE, np.uint8)
        one, other, shorter = number[left], number[right], np.minimum(length[left], length[right])
        long_enough = shorter >= _SHORTEST_LOCAL_NUMBER
        # One slip leaves the first three digits alone, or else the last two.
        same_start = one // 10 ** (length[left] - 3).clip(0) == other // 10 ** (length[right] - 3).clip(0)
        at = np.flatnonzero(long_enough & (one != other) & (same_start | ((one - other) % 100 == 0)))
        grades[at[edits(left[at], right[at]) == 1]] = SLIP
        grades[long_enough & ((one - other) % 10**shorter == 0)] = PARTIAL
        grades[one == other] = EQUAL
        return [grades]

    return lambda left, right: sets.best(grade, left, right)


def email(normalised: NormalisedRecords, field: str) -> Grader:
    sets, vocabulary = _Sets(normalised.column(f"{field}.all")), normalised.fields[field].vocabulary
    codes, edits = Column.of(sets.items).codes, edit_counts(sets.items, most=1)

    def grade(left: Ints, right: Ints) -> list[Grades]:
        grades, personal = np.full(len(left), EQUAL, np.uint8), np.zeros(len(left), np.uint8)
        same = codes[left] == codes[right]
        grades[~same] = np.where(edits(left[~same], right[~same]) == 1, SLIP, UNLIKE)
        if same.any():
            shared, position = np.unique(left[same], return_inverse=True)
            personal[same] = EQUAL * _is_personal(sets.items.gather(shared), vocabulary)[position]
        return [grades, personal]

    return lambda left, right: sets.best(grade, left, right)


def _is_personal(addresses: pl.Series, vocabulary: Vocabulary) -> Flags:
    """Whether nothing shows an address to be a role's, a firm's, a family's or a couple's."""
    lines = vocabulary.lines("shared_mailboxes")
    roles = "|".join(word for line in lines for word in line)
    family = "|".join(
        word for line in lines if line[0] == "family" for word in line if len(word) >= _SHORTEST_JOINED_WORD
    )
    user = addresses.str.replace(r"[+@].*$", "")
    shared = user.str.contains(rf"(?:^|[^a-z])(?:(?:{roles})(?:[^a-z]|$)|{family})|(?:{family})(?:[^a-z]|$)")
    shared |= ~addresses.str.contains(".@.") | (addresses.str.extract(r"@([^.]+)") == user).fill_null(False)
    letters = user.str.replace_all("[^a-z]+", "")

    def listed(pattern: str, kind: str, group: int = 1) -> pl.Series:
        return look_up_names(letters.str.extract(pattern, group), vocabulary)[kind]

    alone = look_up_names(user, vocabulary)
    shared |= alone["surname"] & ~alone["given"] | listed("^the(.+)s$", "surname") | listed("^fam(.+)$", "surname")
    couple = "^(.{3,}?)(?:and|und)(.{3,})$"
    shared |= listed(couple, "given") & listed(couple, "given", 2)
    return ~shared.to_numpy()
