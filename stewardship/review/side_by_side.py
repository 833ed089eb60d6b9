"""Two records as the rows of the review screen, with their differences marked."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import groupby
from typing import Any

from anyascii import anyascii

from matching.io import find_column
from matching.normalise import FieldSettings, is_placeholder
from matching.rules import RuleSet
from stewardship.review.score_parts import Bar, Sum, point_bars, weighed

_CHARACTERS_MARKED = 1_000
_ALIKE_ENOUGH = 0.65
"""The similarity from which differing words are marked letter by letter, and not whole."""
_SIGNS = {"same": "=", "similar": "≈", "different": "≠", "blank": "·"}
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

    @property
    def sign(self) -> str:
        return _SIGNS[self.agreement]

    @property
    def sides(self) -> list[list[Span]]:
        return [self.left, self.right]


@dataclass(frozen=True)
class SideBySide:
    """The rows of two records, without those that are blank in both."""

    fields: list[Row]
    others: list[Row]
    """The columns that no field reads."""
    sum: Sum | None
    """Under a learned rule, how the fields' parts add up to the score."""


def side_by_side(
    left: Mapping[str, str], right: Mapping[str, str], rules: RuleSet, rule: str, figures: Mapping[str, Any]
) -> SideBySide:
    """Lay two records out field by field, with each field's part in the score.

    `figures` has the pair's `score` and `thin`, and `similarity.f`, `part.f` and `possible.f` for each field f that its
    rule read.
    """
    unread, fields = dict.fromkeys(left), []
    for field in rules.fields:
        columns = [find_column(list(left), name) or name for name in field.read_from]
        unread = {column: None for column in unread if column not in columns}
        texts = [" ".join(filter(None, (values.get(column) for column in columns))) for values in (left, right)]
        if not "".join(texts).strip():
            continue
        row = _row(field.name, texts[0], texts[1], figures.get(f"similarity.{field.name}"))
        if row.similarity is None and _has_placeholder(texts, field, rules):
            row = Row(field.name, [Span(texts[0], False)], [Span(texts[1], False)], "blank")
        fields.append(row)
    if rules.learned_rule and rules.learned_rule.name == rule and figures.get("score") is not None:
        bars, total = weighed([row.name for row in fields], figures)
    else:
        bars, total = point_bars([field.name for field in rules.fields], figures), None
    others = [_row(name, left[name], right[name]) for name in unread if (left[name] + right[name]).strip()]
    return SideBySide([replace(row, bar=bars.get(row.name)) for row in fields], others, total)


def mark_differences(left: str, right: str) -> tuple[list[Span], list[Span]]:
    """Split two values into spans that differ and spans that do not.

    Case, accents, spaces and punctuation are no difference, and nothing is marked opposite a blank.
    """
    if not left.strip() or not right.strip():
        return [Span(left, False)], [Span(right, False)]
    words = [list(re.finditer(r"[^\W_]+", text[:_CHARACTERS_MARKED])) for text in (left, right)]
    flags = [[False] * len(text) for text in (left, right)]
    plain = [[_plain(word[0]) for word in side] for side in words]
    for tag, *bounds in SequenceMatcher(None, plain[0], plain[1], autojunk=False).get_opcodes():
        if tag != "equal":
            stretches = (words[0][bounds[0] : bounds[1]], words[1][bounds[2] : bounds[3]])
            places = [[at for word in stretch for at in range(*word.span())] for stretch in stretches]
            for side, differing in enumerate(_differing_letters(left, right, places)):
                for at in differing:
                    flags[side][at] = True
    return _spans(left, flags[0]), _spans(right, flags[1])


def _row(name: str, left: str, right: str, similarity: float | None = None) -> Row:
    left, right = left.strip(), right.strip()
    spans = mark_differences(left, right)
    if not left or not right:
        return Row(name, *spans, "blank")
    marked = sum(len(span.text) for side in spans for span in side if span.differs)
    looks = 1 - marked / len(left + right)
    # To the rules a number with one wrong digit may be simply different. To a steward it is similar.
    alike = max(looks, similarity or 0)
    return Row(name, *spans, "same" if alike >= 1 else "similar" if alike >= _SIMILAR_FROM else "different", similarity)


def _has_placeholder(texts: list[str], field: FieldSettings, rules: RuleSet) -> bool:
    changes = rules.placeholders, field.placeholders
    return all(texts) and any(is_placeholder(text, field.type, *changes) for text in texts)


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
