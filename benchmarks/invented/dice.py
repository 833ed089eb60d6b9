"""Seeded random draws."""

import random
import string
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def one(self, *options: T) -> T:
        return self.choice(options)

    def popular(self, options: Sequence[T]) -> T:
        """One of the options, the first far more often than the last, as with real names and towns."""
        return options[int(len(options) * self.random() ** 2.2)]

    def fill(self, pattern: str) -> str:
        """The pattern with a digit for each #, one from 2 to 9 for each %, and a capital for each ?."""
        alphabets = {"#": string.digits, "%": "23456789", "?": "ABDEFGHJLNPRSTUWXZ"}
        return "".join(self.choice(alphabets[mark]) if mark in alphabets else mark for mark in pattern)
