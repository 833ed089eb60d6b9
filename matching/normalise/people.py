"""Normalise the names of people, and their sex."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import polars as pl

from matching.core import Flags
from matching.normalise.name_words import NameWords
from matching.normalise.names import look_up_names
from matching.normalise.text import Parts, replace_words, where
from matching.normalise.vocabulary import Vocabulary

_DOTTED_WORD = r"(?i)(\bph|\w\w\s.*\w\w[ ,]+m)\. ?(d)\b|\b(sig|dott|prof)\.(ra|na|ssa)\b"
_SURNAME_IN_CAPITALS = r"^((?:\p{Lu}{2,}\.? )*[\p{Lu}'’-]{3,}) (\p{Lu}\p{Ll}[^,]*)$"
_UNSPACED = r"^(?:([\p{Han}\p{Hangul}])([\p{Han}\p{Hangul}]{1,2})|(\p{Han}{2})(\p{Han}{2}))$"
"""Matches a Chinese, Korean or Japanese name without a space. The surname comes first."""


@dataclass(frozen=True)
class _Facts:
    """What the word lists and the punctuation say of each word."""

    words: NameWords
    frame: pl.DataFrame

    def __getitem__(self, fact: str) -> Flags:
        return self.frame[fact].to_numpy()

    def only(self, mask: Flags) -> "_Facts":
        return self if mask.all() else _Facts(self.words.only(mask), self.frame.filter(mask))


def person_name(values: pl.Series, vocabulary: Vocabulary) -> Parts:
    """Drop titles and the generation, and split the name into its parts. Its words stay in the order written."""
    written = where(values, values.str.contains(r"\.\p{L}|\n|(?i)ph\. d|m\. d"), _with_initials_apart)
    folded = vocabulary.folded(written).fill_null("")
    facts = _facts(NameWords.of(folded), written, vocabulary)
    words, title = facts.words, _titles(facts)
    generation = _generations(facts, title)
    title &= ~generation
    in_name = ~title & ~generation & ~_letters_after(facts)
    male, female = (pl.Series(words.having(title & facts[kind])) for kind in ("mr", "mrs"))
    shortened = pl.Series(words.having(~in_name) & words.having(in_name))
    name = words.joined(in_name & words.beside(~in_name)).zip_with(shortened, folded)
    return {
        "": name,
        **_split_unspaced(name, _parts(facts, in_name)),
        "generation": words.joined(generation).replace(vocabulary.spellings("generations")),
        "sex": pl.select(
            pl.when(male & female).then(pl.lit("mf")).when(male).then(pl.lit("m")).when(female).then(pl.lit("f"))
        ).to_series(),
    }


def sex(values: pl.Series, vocabulary: Vocabulary) -> Parts:
    """Read words, codes and titles as m or f. Anything else is blank."""
    titles = {word: {"mr": "m", "mrs": "f"}.get(kind) for word, kind in vocabulary.spellings("name_words").items()}
    meant = {word: letter for word, letter in titles.items() if letter} | vocabulary.spellings("sexes")
    letters = replace_words(vocabulary.folded(values), meant)
    return {"": letters.str.extract(r"^(?:m(?: m)*|f(?: f)*)$", 0).str.head(1)}


def _with_initials_apart(written: pl.Series) -> pl.Series:
    """Folding would close up J.R. into a generation, and cut Ph.D. in two."""
    return written.str.replace_all(_DOTTED_WORD, "$1$2$3$4").str.replace_all(r"(\.)|\n", "$1 ")


def _facts(words: NameWords, written: pl.Series, vocabulary: Vocabulary) -> _Facts:
    word, generations = pl.col("word"), vocabulary.spellings("generations")
    kinds = vocabulary.spellings("name_words")

    def of_kind(*named: str) -> pl.Expr:
        return word.is_in([spelling for spelling, kind in kinds.items() if kind in named])

    def following(mark: str, text: pl.Series = written) -> pl.Series:
        return pl.Series(words.after_marks(text, mark, vocabulary.folded))

    distinct = words.text.unique()
    known = look_up_names(distinct, vocabulary).with_columns(
        **{kind: of_kind(kind) for kind in ("mr", "mrs", "lord", "phd", "van", "al", "nee", "and")},
        title=of_kind("mr", "mrs", "dr"),
        generation=word.is_in(list(generations)),
        abbreviation=word.str.contains("^[b-df-hj-np-tv-xz]+$|^[ivx]+$|^[0-9]"),
        initial=word.str.contains(r"^\p{Ll}$"),
        monsieur=word == "m",
        empty=word == "",
    )
    capitals = written.str.contains(_SURNAME_IN_CAPITALS)
    marked = where(written, capitals, lambda some: some.str.replace(_SURNAME_IN_CAPITALS, "$1\n$2"))
    frame = words.text.to_frame("word").join(known, on="word", how="left", maintain_order="left").drop("word")
    return _Facts(
        words,
        frame.with_columns(
            comma=following(","),
            hyphen=following("[-‐‑–]"),
            capitals=following(r"\n", marked),
            opened=following(r"""[(\[“„]|(?:^|\s)\x22\b"""),
            closed=following(r"""[)\]”]|\b\x22"""),
        ),
    )


def _titles(facts: _Facts) -> Flags:
    """Titles lead the name or follow its comma. One such as Mr, which cannot be a name, may be anywhere."""
    words, listed, comma = facts.words, facts["title"], facts["comma"]
    next_two = words.following >= 2
    possible = listed & ~words.next(comma) | words.next(facts["given"]) & next_two & facts["lord"]
    possible |= facts["monsieur"] & (words.position == 0) & next_two & words.next(facts["male"])
    possible |= facts["and"] & words.previous(listed) & words.next(listed)
    leading = words.before(~possible) == 0
    if (possible & words.onward(comma)).any():
        leading |= words.onward(comma) & listed & (words.before(~possible & words.onward(comma)) == 0)
    is_surname = facts["surname"] & (words.following == 0)
    return np.asarray(possible & leading & ~is_surname | listed & facts["abbreviation"])


def _generations(facts: _Facts, title: Flags) -> Flags:
    """Jr may be anywhere but first. Senior or Sen is a surname, unless there is another."""
    words, listed = facts.words, facts["generation"]
    earlier = words.before(~title & ~listed)
    has_surname = (earlier >= 2) | words.previous(facts["surname"] & ~facts["given"]) & ~facts["comma"]
    ends = (words.following == 0) | words.next(facts["comma"] | facts["phd"])
    found = listed & (earlier >= 1) & (facts["abbreviation"] | has_surname & ends & ~facts["hyphen"])
    return np.asarray(found & (words.before(found) == 0))


def _letters_after(facts: _Facts) -> Flags:
    words, listed = facts.words, facts["phd"]
    return np.asarray(listed & (words.before(~listed & ~facts["title"]) >= 2) & ~facts["hyphen"])


def _parts(facts: _Facts, in_name: Flags) -> Parts:
    words = facts.words
    aside = words.before(facts["opened"]) + facts["opened"] > words.before(facts["closed"]) + facts["closed"]
    birth = facts["nee"] & (words.position > 0) & (words.following > 0)
    kept = in_name & ~facts["empty"] & ~birth
    kept &= ~aside | words.onward(birth) | ~words.beside(kept & ~aside)

    def cut_by(mark: Flags) -> pl.Series:
        return pl.Series(words.onward(mark & (words.before(kept) > 0)))

    # A surname at birth is the second half of a double name.
    hyphen = pl.Series(facts["hyphen"] | words.previous(birth))
    cuts = {"comma": cut_by(facts["comma"] & ~birth), "capitals": cut_by(facts["capitals"])}
    facts = _Facts(words, facts.frame.with_columns(hyphen=hyphen, **cuts)).only(kept)
    facts = facts.only(~_afterthought(facts))
    words, surname = facts.words, _surnames(facts)
    # Two people's given names stay together, so that they are taken for neither's.
    couple = words.beside(facts["and"] & ~surname)
    given = ~surname & ((words.before(~surname) == 0) | couple)
    return {"given": words.joined(given), "middle": words.joined(~surname & ~given), "surname": words.joined(surname)}


def _afterthought(facts: _Facts) -> Flags:
    """What follows the comma in "Ann Roe, Treasurer"."""
    words, later = facts.words, facts["comma"]
    whole_name = words.beside((words.position == 0) & facts["given"] & ~facts["surname"] & words.next(~later))
    return later & whole_name & ~words.beside(later & (facts["given"] | facts["initial"]))


def _surnames(facts: _Facts) -> Flags:
    """Each name is read by the first of these signs that it shows, or else as given names and then a surname."""
    words, given, initial, hyphen = facts.words, facts["given"], facts["initial"], facts["hyphen"]
    first, last = words.position == 0, words.following == 0
    only_given, only_surname = given & ~facts["surname"], facts["surname"] & ~given
    particle = (facts["van"] | facts["al"] & ~first) & ~last

    def starts(mask: Flags) -> Flags:
        return words.beside(mask & first)

    def ends(mask: Flags) -> Flags:
        return words.beside(mask & last)

    later_given = (given | initial) & ~first & ~hyphen & ~particle & ~words.previous(particle)
    turned = words.beside(later_given)
    one_word = ~words.beside(~first & ~hyphen)
    signs: list[tuple[Flags, Callable[[], Flags]]] = [
        (words.beside(facts["comma"]), lambda: ~facts["comma"]),
        (words.beside(facts["capitals"]) & ~starts(only_given) & ~ends(only_surname), lambda: ~facts["capitals"]),
        (one_word, lambda: ~starts(only_given | initial)),
        (starts(particle), lambda: ~words.onward(~particle & ~words.previous(particle) & ~hyphen)),
        (turned & ends(initial) & ~starts(only_given | initial), lambda: ~words.onward(later_given)),
        (
            turned & starts(only_surname) & ~ends(only_surname) & ~words.beside(initial),
            lambda: ~words.onward(later_given),
        ),
    ]
    # The particle in Maria del Carmen Ruiz belongs to the given name.
    begins = particle & ~words.next(only_given & ~last & ~particle) | only_surname & ~hyphen
    begins |= ~hyphen & (words.after(~hyphen) == 0)
    surname = words.onward(begins & ~first)
    for shown, reading in reversed(signs):
        if shown.any():
            surname = np.where(shown, reading(), surname)
    return surname


def _split_unspaced(name: pl.Series, parts: Parts) -> Parts:
    rows = name.str.contains(_UNSPACED).arg_true()
    for part, groups in {"surname": "$1$3", "given": "$2$4"}.items():
        if len(rows):
            parts[part] = parts[part].scatter(rows, name.gather(rows).str.replace(_UNSPACED, groups))
    return parts
