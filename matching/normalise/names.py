"""The lists of real given names and surnames."""

from functools import lru_cache

import polars as pl

from matching.normalise.vocabulary import Vocabulary

_GIVEN = ("female_names", "male_names", "unisex_names", "nicknames")
_LISTS = (*_GIVEN, "surnames")


def given_names() -> list[str]:
    """Every listed given name and nickname, as one folded word."""
    return _listed(()).filter("given")["word"].to_list()


def surnames() -> list[str]:
    """Every listed word of a surname, folded. Particles such as van are not among them."""
    return _listed(()).filter("surname")["word"].to_list()


def look_up_names(words: pl.Series, vocabulary: Vocabulary) -> pl.DataFrame:
    """For each word, whether it is listed as a `given` name, as a `surname`, and as only `female` or only `male`."""
    listed = _listed(tuple((name, tuple(vocabulary.added[name])) for name in _LISTS if name in vocabulary.added))
    return words.to_frame("word").join(listed, on="word", how="left", maintain_order="left").fill_null(False)


@lru_cache(maxsize=8)
def _listed(added: tuple[tuple[str, tuple[str, ...]], ...]) -> pl.DataFrame:
    vocabulary = Vocabulary(added=dict(added))
    lists = {name: pl.Series([word for line in vocabulary.lines(name) for word in line]) for name in _LISTS}
    female, male, unisex, nickname, surname = (pl.col("word").is_in(words.implode()) for words in lists.values())
    return (
        pl.concat(lists.values())
        .unique()
        .sort()
        .to_frame("word")
        .with_columns(
            given=female | male | unisex | nickname,
            surname=surname,
            female=female & ~male & ~unisex,
            male=male & ~female & ~unisex,
        )
    )
