"""What describes a pattern: the letters that some traits may have, and a range of scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from matching.model import FULL
from matching.patterns.signatures import LETTERS, Trait


@dataclass(frozen=True)
class Conditions:
    letters: Mapping[str, str] = field(default_factory=dict)
    """By the name of a trait, the letters that it may have. Any other trait may have any."""
    lowest: int = 0
    highest: int = FULL

    def __and__(self, other: "Conditions") -> "Conditions":
        both = {
            name: "".join(one for one in LETTERS if all(one in side.letters.get(name, one) for side in (self, other)))
            for name in {**self.letters, **other.letters}
        }
        return Conditions(both, max(self.lowest, other.lowest), min(self.highest, other.highest))

    def __invert__(self) -> "Conditions":
        """The opposite of a cut, which is one trait's letters or a lowest score."""
        if not self.letters:
            return Conditions(highest=self.lowest - 1)
        ((name, letters),) = self.letters.items()
        return replace(self, letters={name: "".join(one for one in LETTERS if one not in letters)})

    @property
    def is_possible(self) -> bool:
        return all(self.letters.values()) and self.lowest <= self.highest

    def regex(self, traits: Sequence[Trait]) -> str:
        """The signatures that fit, in a form that Polars and both databases read alike."""
        names = [trait.name for trait in traits]
        if not self.is_possible or not self.letters.keys() <= set(names):
            return "^!"
        return "^" + "".join(f"[{self.letters[name]}]" if name in self.letters else "." for name in names) + "$"

    def fit(self, traits: Sequence[Trait]) -> pl.Expr:
        """Whether pairs with `signature` and `score` meet the conditions."""
        fits = pl.col("signature").str.contains(self.regex(traits)).fill_null(False)
        return fits & pl.col("score").is_between(self.lowest, self.highest)


Pattern = Sequence[Conditions]
"""The pairs that meet any of these. Most patterns have one, and small ones that look alike are pooled."""
