"""A sample of one column's values, and what can be counted in it."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import fmean

import numpy as np
import polars as pl

from matching.core import Ints
from matching.normalise import fold, given_names, read_moments, spellings, surnames, word_list

_TO_INSPECT = 500


def sampled_rows(count: int, most: int) -> Ints:
    """Up to `most` row numbers, in order and the same each time. Every nth row could follow a pattern."""
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def share(flags: pl.Series) -> float:
    return float(flags.fill_null(0).sum()) / max(1, len(flags))


@dataclass(frozen=True, eq=False)
class Values:
    text: pl.Series
    """Without blanks and placeholders."""

    @classmethod
    def among(cls, real: pl.Series) -> "Values":
        return cls(real.gather(sampled_rows(len(real), _TO_INSPECT)))

    def __len__(self) -> int:
        return len(self.text)

    def like(self, pattern: str) -> float:
        """The share of values in which a pattern is found."""
        return share(self.text.str.contains(pattern))

    def folded_like(self, pattern: str) -> float:
        return share(self.folded.str.contains(pattern))

    def listed(self, words: Collection[str]) -> float:
        return share(self.folded.is_in(list(words)))

    def between(self, least: float, most: float) -> float:
        return share(self.numbers.is_between(least, most))

    @cached_property
    def folded(self) -> pl.Series:
        return fold(self.text)

    @cached_property
    def words(self) -> pl.Series:
        return self.folded.str.split(" ")

    @cached_property
    def numbers(self) -> pl.Series:
        return self.text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)

    @cached_property
    def with_digits(self) -> float:
        return self.like("[0-9]")

    @cached_property
    def with_letters(self) -> float:
        return self.like(r"\p{L}")

    @cached_property
    def years(self) -> pl.Series:
        """The year of each value that is a date or a year."""
        alone = self.text.str.extract(r"^([12][0-9]{3})$").cast(pl.Int32)
        return read_moments(self.text, None).dt.year().fill_null(alone).drop_nulls()

    @cached_property
    def _name_words(self) -> list[list[str]]:
        """The words of each distinct value, without titles such as Dr. One common town must not pass for many names."""
        titles = set(column_words("titles"))
        distinct = self.folded.unique(maintain_order=True)
        return [[word for word in value.split() if word not in titles] or [""] for value in distinct]

    def given_at(self, place: int) -> float:
        """The share of distinct values whose first (0) or last (-1) word is a known given name."""
        return fmean(words[place] in _names()[0] for words in self._name_words)

    def surname_at(self, place: int) -> float:
        return fmean(words[place] in _names()[1] for words in self._name_words)

    @property
    def unspaced_names(self) -> float:
        """The share of distinct values that read as a Chinese or Korean name. Towns start like surnames too."""
        distinct = self.folded.unique()
        shaped = distinct.str.contains(r"^[\p{Han}\p{Hangul}]{2,3}$") & ~distinct.str.contains("[市区县省州시구군동]$")
        return fmean(
            bool(fits) and name[0] in _one_letter_surnames() for name, fits in zip(distinct, shaped, strict=True)
        )

    @cached_property
    def full_names(self) -> float:
        """The share of distinct values that read as a person's name, with the surname first or last."""
        givens, family = _names()
        counts = Counter(word for words in self._name_words for word in set(words))
        # What recurs in a column of people is a name or a particle; "Line" and "School" recur far more than those.
        common = max(5, 0.03 * len(self._name_words))
        things = {
            word
            for word, count in counts.items()
            if len(word) > 3 and count >= common and (count >= 7 * common or not (word in givens or word in family))
        }

        def is_a_name(words: list[str]) -> bool:
            if not 2 <= len(words) <= 6 or things.intersection(words):
                return False
            first, second = words[:2]
            initialled = (len(first) == 1 and words[-1] in family) or (len(second) == 1 and first in family)
            return initialled or first in givens or (second in givens and (first in family or surname_first))

        surname_first = self.like("^[^ ,]+, ") >= 0.5
        return fmean(map(is_a_name, self._name_words))


@cache
def column_words(group: str) -> list[str]:
    """The words by which one kind of column is known. Most are those that its cleaner knows."""

    def listed(name: str) -> list[str]:
        return [word for line in word_list(name) for word in line.split(", ")]

    def spelt(name: str, standards: Collection[str]) -> list[str]:
        return [*standards, *(word for word, standard in spellings(name).items() if standard in standards)]

    match group:
        case "titles":
            return spelt("name_words", ("mr", "mrs", "dr"))
        case "suffixes":
            return [*listed("generations"), *spelt("name_words", ("phd",))]
        case "sexes":
            return [word for word in listed("sexes") if not word[0].isdigit()]
        case "streets":
            return spelt("street_words", listed("street_kinds"))
        case "flats":
            return [word for word in spelt("street_words", listed("flat_words")) if len(word) > 1]
        case "boxes":
            return listed("post_boxes")
    lines = (line.split(": ") for line in word_list("column_values"))
    return [word for name, words in lines if name == group for word in words.split(", ")]


def any_of(group: str) -> str:
    """A pattern for the words of a group."""
    return f"(?:{'|'.join(column_words(group))})"


@cache
def _one_letter_surnames() -> frozenset[str]:
    return frozenset(name for name in surnames() if len(name) == 1)


@cache
def _names() -> tuple[frozenset[str], frozenset[str]]:
    givens, family = (frozenset(name for name in names if len(name) > 1) for names in (given_names(), surnames()))
    return givens, family
