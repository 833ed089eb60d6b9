"""Each record as a searchable text, and the search through those texts. Scanning them in memory needs no index."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

import polars as pl

from matching.normalise import compact, fold_letters
from matching.search import slips
from matching.search.spellings import SHORTEST_AFTER_A_PREFIX, phone_numbers, read_code

TEXT_COLUMNS = ["text", "words"]
_EDGE = "\x1f"
_TELLING_DIGITS = 7
"""From this length a number is seldom part of another by chance."""
_LONG_WORD, _SHORTEST_ALONE = 7, 4
"""From the first length a word with a slip may stand anywhere in a value. A shorter one must be a whole word."""
_MOST_WORDS_FORGIVEN = 8
_UNSPACED = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")
_TEXT, _WORDS = pl.col("text"), pl.col("words")


class _Fit(IntEnum):
    """How well a record fits, from the worst to the best. One that takes a slip to fit is below zero."""

    RESEMBLING = 0
    WORDS_ANYWHERE = 1
    SIDE_BY_SIDE = 2
    START_OF_A_VALUE = 3
    RESPELLED = 4
    WHOLE_VALUE = 5


def search_texts(columns: Sequence[pl.Series]) -> pl.DataFrame:
    """For each row, all its values: as `text` with only letters and digits, and as `words` with the gaps kept."""
    joined = pl.select(pl.concat_str(pl.lit(""), *map(pl.lit, columns), pl.lit(""), separator=_EDGE)).to_series()
    words = fold_letters(joined).str.replace_many(["'", "’"], ["", ""])
    return pl.DataFrame({"text": words.str.replace_all(rf"[^\p{{L}}\p{{N}}\p{{M}}{_EDGE}]+", ""), "words": words})


def find(texts: pl.DataFrame, wanted: str, enough: int) -> pl.DataFrame:
    """The `row` of each text that a search finds, the best first, and whether it `is_exact`.

    Typing errors are forgiven unless there are `enough` exact hits.
    """
    words = list(filter(None, compact(pl.Series(wanted.split(), dtype=pl.String))))
    rows, found = texts.with_row_index("row"), pl.DataFrame(schema={"row": pl.UInt32, "fit": pl.Int32})
    # Not lazily, which would join each quick filter with the slow one after it, and run both on every row.
    if words:
        found = pl.concat([_as_written(rows, words), *_respelled(rows, wanted.strip())])
        if (exact := found.filter(pl.col("fit") > _Fit.RESEMBLING)["row"].n_unique()) < enough:
            found = pl.concat([found, _with_slips(rows, words, has_hits=exact > 0)])
    best = found.sort(-pl.col("fit"), "row").unique("row", keep="first", maintain_order=True)
    return best.select("row", is_exact=pl.col("fit") > _Fit.RESEMBLING)


def _has(text: str) -> pl.Expr:
    return _TEXT.str.contains(text, literal=True)


def _graded(rows: pl.DataFrame, grades: dict[_Fit, pl.Expr]) -> pl.DataFrame:
    """The rows that earn a grade, each with its best."""
    fit = pl.max_horizontal(pl.when(earned).then(pl.lit(int(grade), pl.Int32)) for grade, earned in grades.items())
    return rows.select("row", fit=fit).drop_nulls()


def _as_written(rows: pl.DataFrame, words: list[str]) -> pl.DataFrame:
    phrase = "".join(words)
    rows = rows.filter(_has(max(words, key=len)))
    grades = {
        _Fit.WHOLE_VALUE: _has(f"{_EDGE}{phrase}{_EDGE}"),
        _Fit.START_OF_A_VALUE: _has(f"{_EDGE}{phrase}"),
        _Fit.SIDE_BY_SIDE: _has(phrase),
        _Fit.WORDS_ANYWHERE: pl.all_horizontal(map(_has, words)),
    }
    return _graded(rows, grades)


def _respelled(rows: pl.DataFrame, wanted: str) -> Iterator[pl.DataFrame]:
    """The rows with the identifier or phone number that is wanted, in another spelling."""
    if code := read_code(wanted):
        grades = {_Fit.RESPELLED: _TEXT.str.contains(_whole_code(code.prefix, code.core))}
        # Under another prefix it may be another country's number.
        is_telling = len(code.core) >= _TELLING_DIGITS
        grades[_Fit.RESEMBLING] = _has(code.core) if is_telling else _TEXT.str.contains(_whole_code("", code.core))
        yield _graded(rows.filter(_has(code.core)), grades)
    for at, number in enumerate(phone_numbers(wanted)):
        local = number[-_TELLING_DIGITS:]
        # Before it can stand a country's code, a label or another number. If its own code is a guess, only a zero.
        before = f"{_EDGE}0?" if at or len(number) < _TELLING_DIGITS else f"(?:{_EDGE}|[0-9]|[a-z]{{3}})"
        grades = {
            _Fit.RESPELLED: _TEXT.str.contains(f"{before}{number}(?:[^0-9]|0[^0-9]|[0-9]{{{_TELLING_DIGITS}}})"),
            _Fit.RESEMBLING: _has(f"{_EDGE}{local}{_EDGE}") | _has(f"{_EDGE}{number[-len(local) - 1 :]}{_EDGE}"),
        }
        yield _graded(rows.filter(_has(local)), grades)


def _whole_code(prefix: str, core: str) -> str:
    """A pattern for a value that is this identifier, with or without its prefix, zeros and a label."""
    if len(core) < SHORTEST_AFTER_A_PREFIX:
        return f"{_EDGE}(?:{prefix})?0*{core}{_EDGE}"
    return f"{_EDGE}(?:[a-z]*{prefix})?0*{core}(?:[a-z]{{3,4}})?{_EDGE}"


def _with_slips(rows: pl.DataFrame, words: list[str], *, has_hits: bool) -> pl.DataFrame:
    """The rows that have all the words but for as few slips as any has. Beside exact hits, that must be one.

    A number that is found as typed is taken as meant, since its neighbours are other things' numbers.
    """
    phrase = "".join(words)
    # A long number is typed in groups, which a slip moves about.
    words = [phrase] if 2 * sum(map(str.isdigit, phrase)) > len(phrase) and read_code(phrase) else words
    words = sorted(set(words), key=lambda word: (-len(word), word))
    shortest = slips.SHORTEST if len(words) > 1 else _SHORTEST_ALONE
    count, found = pl.lit(0, pl.Int32), rows
    for at, word in enumerate(words):
        is_number = any(map(str.isdigit, word))
        fewest = _SHORTEST_ALONE + 1 if is_number else shortest
        if at < _MOST_WORDS_FORGIVEN and fewest <= len(word) <= slips.LONGEST and not (is_number and has_hits):
            code = read_code(word) if is_number else None
            found = found.filter(_TEXT.str.contains("|".join([*slips.pieces(word), code.core if code else word])))
            is_near = _near(word) | (_TEXT.str.contains(_whole_code(code.prefix, code.core)) if code else False)
            found, count = found.filter(_has(word) | is_near), count + ~_has(word)
        else:
            found = found.filter(_has(word))
    if (near := found.with_columns(slips=count).filter(pl.col("slips") > 0)).is_empty():
        return pl.DataFrame(schema={"row": pl.UInt32, "fit": pl.Int32})
    near = near.filter(pl.col("slips") == (1 if has_hits else pl.col("slips").min()))
    whole = slips.near(phrase) if len(phrase) <= slips.LONGEST else phrase
    forms = (f"{_EDGE}{whole}{_EDGE}", f"{_EDGE}{whole}", whole)
    return near.select("row", fit=-1 - pl.sum_horizontal(~_TEXT.str.contains(form) for form in forms).cast(pl.Int32))


def _near(word: str) -> pl.Expr:
    if len(word) >= _LONG_WORD or _UNSPACED.match(word):
        return _TEXT.str.contains(slips.near(word))
    return _WORDS.str.contains(slips.near_word(word))
