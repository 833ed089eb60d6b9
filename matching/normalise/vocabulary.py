"""The words that cleaning a field draws on: the shipped lists, a user's additions to them, and the field's synonyms."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import islice

import polars as pl

from matching.normalise.text import fold, replace_words, spellings, word_list

_NOT_OF_A_FIELD = ("placeholders", "column_values", "flags")
"""Placeholders have a setting of their own, and columns are recognised before there are fields."""


@dataclass(frozen=True)
class WordList:
    title: str
    description: str
    """The first comment of its file, which says how a line is written."""


def _word_lists() -> dict[str, WordList]:
    found = {}
    for file in sorted(files("matching.normalise").joinpath("words").iterdir(), key=lambda file: file.name):
        if file.name.endswith(".txt") and (name := file.name.removesuffix(".txt")) not in _NOT_OF_A_FIELD:
            with file.open(encoding="utf-8") as lines:
                found[name] = WordList(name.replace("_", " ").capitalize(), _first_comment(lines))
    return found


def _first_comment(lines: Iterable[str]) -> str:
    comment = ""
    for line in lines:
        if not line.startswith("#") or comment.endswith((".", ":")):
            break
        comment = f"{comment} {line[1:].strip()}".strip()
    # A last sentence that ends in a colon leads into a licence.
    return re.sub(r"(?<=\.) [A-Z].*:$", "", comment)


WORD_LISTS = _word_lists()
"""The lists that a field can extend."""


@dataclass(frozen=True)
class Vocabulary:
    synonyms: Mapping[str, str] = field(default_factory=dict)
    added: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Further lines of the word lists, by the list's name, as a user types them."""

    def folded(self, values: pl.Series) -> pl.Series:
        """Fold text, and replace its synonyms word by word."""
        if not self.synonyms:
            return fold(values)
        said, meant = (_folded(list(side)) for side in (self.synonyms, self.synonyms.values()))
        return replace_words(fold(values), {word: to for word, to in zip(said, meant, strict=True) if word})

    def whole(self, values: pl.Series) -> pl.Series:
        """Replace synonyms only where they are the whole value."""
        if not self.synonyms:
            return values
        meant = {said.strip().lower(): to for said, to in self.synonyms.items()}
        return values.str.strip_chars().str.to_lowercase().replace_strict(meant, default=values)

    def lines(self, name: str) -> list[list[str]]:
        """The lines of a word list, each as its spellings."""
        return [*(line.split(", ") for line in word_list(name)), *self._added_lines(name)]

    def spellings(self, name: str) -> dict[str, str]:
        """Map every spelling in a word list to the first one on its line."""
        if name not in self.added:
            return spellings(name)
        standard = dict(spellings(name))
        for line in self._added_lines(name):
            # A user's line may start with any known spelling, and then joins that spelling's line.
            standard |= dict.fromkeys(line, standard.get(line[0], line[0]))
        return standard

    def _added_lines(self, name: str) -> list[list[str]]:
        lines = [line.split(",") for line in self.added.get(name, ())]
        folded = iter(_folded([word for line in lines for word in line]) if lines else ())
        return [words for line in lines if (words := list(filter(None, islice(folded, len(line)))))]


def _folded(words: Sequence[str]) -> list[str]:
    return fold(pl.Series(words, dtype=pl.String)).to_list()
