"""Two records as the rows of the review screen, with their differences marked."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any

from anyascii import anyascii
from django.utils.translation import gettext_lazy

from matching.normalise import FieldSettings, is_placeholder
from matching.rules import RuleSet
from stewardship.campaigns.access import Access
from stewardship.campaigns.values import MASK, shown
from stewardship.review.cleaned import Cleaned, columns_of
from stewardship.review.score_parts import Bar, Sum, point_bars, weighed
from stewardship.review.spellings import spellings_of, terms

_CHARACTERS_MARKED = 1_000
_ALIKE_ENOUGH = 0.65
"""The similarity from which differing words are marked letter by letter, and not whole."""
_AGREEMENTS = {
    "same": ("=", gettext_lazy("Same")),
    "similar": ("≈", gettext_lazy("Similar")),
    "different": ("≠", gettext_lazy("Different")),
    "blank": ("·", gettext_lazy("Not comparable")),
    "clutter": ("", ""),
}
_MAY_BE_EQUAL_FROM = 0.95
_SIMILAR_FROM = 0.6


@dataclass(frozen=True)
class Span:
    text: str
    differs: bool


@dataclass(frozen=True)
class Row:
    name: str
    left: list[Span]
    right: list[Span]
    agreement: str
    similarity: float | None = None
    bar: Bar | None = None
    is_field: bool = False
    rival: list[Span] | None = None
    """The value of a third record, marked against the one that it competes for."""

    @property
    def sign(self) -> str:
        return _AGREEMENTS[self.agreement][0]

    @property
    def meaning(self) -> str:
        return str(_AGREEMENTS[self.agreement][1])

    @property
    def differs(self) -> bool:
        return self.agreement in ("different", "similar")

    @property
    def sides(self) -> list[list[Span]]:
        return [self.left, self.right]

    def unmarked(self, agreement: str) -> "Row":
        left, right = ([Span("".join(span.text for span in side), False)] for side in self.sides)
        return replace(self, left=left, right=right, agreement=agreement)


@dataclass(frozen=True)
class SideBySide:
    """The rows of two records, without those that are blank in both."""

    fields: list[Row]
    others: list[Row]
    """The columns that no field reads."""
    bars: dict[str, Bar]
    """Each field's part in the score."""
    sum: Sum | None
    """Under a learned rule, how the fields' parts add up to the score."""


def side_by_side(
    values: Sequence[Mapping[str, str]],
    sources: Sequence[str],
    rules: RuleSet,
    rule: str,
    figures: Mapping[str, Any],
    show: Callable[[str, str], str],
    clutter: Collection[str] = (),
    cleaned: Cleaned | None = None,
) -> SideBySide:
    """Lay two records out field by field, with each field's part in the score.

    `figures` has the pair's `score` and `thin`, and `similarity.f`, `part.f` and `possible.f` for each field f that its
    rule read. `show` gives a column's value as the reader may see it. Nothing is marked in the columns of `clutter`.
    Values that may be equal are cleaned here, unless they come `cleaned`.
    """
    names = list(values[0])
    read = {field.name: columns_of(field, names) for field in rules.fields}

    def row(name: str, columns: list[str], field: FieldSettings | None = None) -> Row | None:
        given = [[(column, own[column]) for column in columns if own.get(column, "").strip()] for own in values]
        texts = [" ".join(text.strip() for _, text in own) for own in given]
        if not any(texts):
            return None
        spellings = spellings_of(rules, name) if field and texts[0] != texts[1] else {}
        found = _row(name, texts[0], texts[1], figures.get(f"similarity.{name}") if field else None, spellings)
        if (seen := [" ".join(show(*one) for one in own) for own in given]) != texts:
            left, right = mark_differences(seen[0], seen[1], spellings)
            found = replace(found, left=left, right=right)
            if found.differs and any(MASK in text for text in seen):
                left, right = ([Span(text, True)] for text in seen)
                found = replace(found, left=left, right=right, agreement="different")
        if all(column in clutter for column in columns):
            found = found.unmarked("clutter")
        elif found.similarity is None and _has_placeholder(texts, field, rules):
            found = found.unmarked("blank")
        return replace(found, is_field=field is not None)

    fields = [one for field in rules.fields if (one := row(field.name, read[field.name], field))]
    is_learned = rules.learned_rule is not None and rules.learned_rule.name == rule
    doubted = [one.name for one in fields if one.differs and _may_be_equal(one.similarity, is_learned)]
    cleaned = cleaned or Cleaned.of(values, sources, rules, [column for name in doubted for column in read[name]])
    fields = [one.unmarked("same") if one.differs and cleaned.are_equal(one.name, 0, 1) else one for one in fields]
    if is_learned and figures.get("score") is not None:
        bars, total = weighed([one.name for one in fields], figures)
    else:
        bars, total = point_bars(list(read), figures), None
    unread = [name for name in names if not any(name in columns for columns in read.values())]
    others = [one for name in unread if (one := row(name, [name]))]
    return SideBySide([replace(one, bar=bars.get(one.name)) for one in fields], others, bars, total)


def mark_differences(
    left: str, right: str, spellings: Mapping[str, str] | None = None
) -> tuple[list[Span], list[Span]]:
    """Split two values into spans that differ and spans that do not.

    Case, accents, spaces, punctuation and known `spellings` are no difference. Nothing is marked opposite a blank.
    """
    if not left.strip() or not right.strip():
        return [Span(left, False)], [Span(right, False)]
    words = [list(re.finditer(r"[^\W_]+", text[:_CHARACTERS_MARKED])) for text in (left, right)]
    flags = [[False] * len(text) for text in (left, right)]
    found = [terms([_plain(word[0]) for word in side], spellings or {}) for side in words]
    plain = [[term for term, _ in side] for side in found]
    for tag, *bounds in SequenceMatcher(None, plain[0], plain[1], autojunk=False).get_opcodes():
        if tag != "equal":
            stretches = (
                [words[side][at] for _, places in found[side][slice(*bounds[2 * side :][:2])] for at in places]
                for side in (0, 1)
            )
            places = [[at for word in stretch for at in range(*word.span())] for stretch in stretches]
            for side, differing in enumerate(_differing_letters(left, right, places)):
                for at in differing:
                    flags[side][at] = True
    return _spans(left, flags[0]), _spans(right, flags[1])


def shown_spans(access: Access, column: str, spans: list[Span]) -> list[Span]:
    """A value's spans as this member may see them. A mask is marked whole, so as not to show where it differs."""
    text = shown(access, column, "".join(span.text for span in spans))
    return [Span(text, any(span.differs for span in spans))] if column in access.masked else spans


def _row(name: str, left: str, right: str, similarity: float | None, spellings: Mapping[str, str]) -> Row:
    spans = mark_differences(left, right, spellings)
    if not left or not right:
        return Row(name, *spans, "blank")
    marked = sum(len(span.text) for side in spans for span in side if span.differs)
    looks = 1 - marked / len(left + right)
    # To the rules a number with one wrong digit may be simply different. To a steward it is similar.
    alike = max(looks, similarity or 0)
    # Values are marked only so far, and may differ beyond that.
    is_same = not marked and left[_CHARACTERS_MARKED:] == right[_CHARACTERS_MARKED:]
    return Row(name, *spans, "same" if is_same else "similar" if alike >= _SIMILAR_FROM else "different", similarity)


def _may_be_equal(similarity: float | None, is_learned: bool) -> bool:
    """Whether values are worth cleaning. A written rule may have compared them as they are, and given them nothing."""
    return similarity is None or similarity >= _MAY_BE_EQUAL_FROM or not (similarity or is_learned)


def _has_placeholder(texts: list[str], field: FieldSettings | None, rules: RuleSet) -> bool:
    kind, changes = (field.type, [rules.placeholders, field.placeholders]) if field else ("text", [rules.placeholders])
    return all(texts) and any(is_placeholder(text, kind, *changes) for text in texts)


def _differing_letters(left: str, right: str, places: list[list[int]]) -> list[list[int]]:
    letters = [[_plain(text[at]) for at in side] for text, side in zip((left, right), places, strict=True)]
    matcher = SequenceMatcher(None, letters[0], letters[1], autojunk=False)
    if matcher.ratio() < _ALIKE_ENOUGH:
        return places
    changes = [bounds for tag, *bounds in matcher.get_opcodes() if tag != "equal"]
    return [[at for cut in changes for at in places[side][cut[2 * side] : cut[2 * side + 1]]] for side in (0, 1)]


def _plain(text: str) -> str:
    return anyascii(text).lower() if max(text) < "\u0250" else text.lower()


def _spans(text: str, flags: list[bool]) -> list[Span]:
    runs = groupby(zip(text, flags, strict=True), lambda marked: marked[1])
    return [Span("".join(letter for letter, _ in run), differs) for differs, run in runs]
