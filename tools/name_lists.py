"""Write the word lists of given names and surnames from Faker's. Run it from the project's root."""

import pkgutil
from collections import Counter
from importlib import import_module
from importlib.metadata import distribution
from itertools import groupby
from pathlib import Path

import faker.providers.person
import polars as pl

from matching.normalise import fold, spellings

WORDS = Path("matching/normalise/words")
_NAMES_ON_A_LINE = 10
_OUTVOTED = 4
"""A name is of one sex, or only a given name or surname, if this many times as many locales say so as say otherwise."""


def votes(*attributes: str, first_word_only: bool = False) -> Counter[str]:
    """Count the locales that have each word in one of these lists."""
    counts: Counter[str] = Counter()
    for locale in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = vars(import_module(f"faker.providers.person.{locale.name}").Provider)
        lists = [provider.get(attribute) for attribute in attributes]
        names = [name for listed in lists if isinstance(listed, list | tuple | dict) for name in listed]
        split = [name.split() for name in fold(pl.Series(names, dtype=pl.String))]
        counts.update({word for words in split for word in (words[:1] if first_word_only else words)})
    return counts


def write(name: str, what: str, words: set[str]) -> None:
    faker = distribution("Faker")
    licence = (faker.read_text("licenses/LICENSE.txt") or "").strip().splitlines()
    credit = [f"{what}, folded. Written by tools/name_lists.py from Faker {faker.version}, under this licence:", ""]
    lines = [f"# {line}".rstrip() for line in credit + licence]
    particles = {word for word, kind in spellings("name_words").items() if kind == "van"}
    # One letter is an initial, but one character of Chinese or Korean is a name.
    names = sorted(word for word in words - particles if word.isprintable() and (len(word) > 1 or not word.islower()))
    for _, line in groupby(enumerate(names), key=lambda numbered: numbered[0] // _NAMES_ON_A_LINE):
        lines.append(", ".join(word for _, word in line))
    (WORDS / f"{name}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    female, male = (
        votes(f"first_names_{sex}", f"first_romanized_names_{sex}", first_word_only=True) for sex in ("female", "male")
    )
    first = female | male | votes("first_names", "first_romanized_names", first_word_only=True)
    lists = ("last_names", "last_names_male", "last_names_female", "last_romanized_names")
    last = votes(*lists, "unisex_last_names", "male_last_names")
    # Somebody was christened Smith, but listing it so would hide which word of a name is the surname.
    given = {name for name in first if last[name] < max(_OUTVOTED * (first[name] - 1), 2)}
    women = {name for name in given if female[name] >= max(_OUTVOTED * male[name], 1)}
    men = {name for name in given if male[name] >= max(_OUTVOTED * female[name], 1)}
    write("female_names", "Women's given names", women)
    write("male_names", "Men's given names", men)
    write("unisex_names", "Given names of either or unknown sex", given - women - men)
    write("surnames", "The words of surnames", {name for name in last if first[name] < _OUTVOTED * last[name]})


if __name__ == "__main__":
    main()
