"""Read a file of labels, and turn its answers into claims about the campaign's records."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import islice
from operator import itemgetter

from matching.cluster import Implications
from matching.core import InputError
from matching.evaluation import VETOED, WIDER, Design, find_design
from matching.io import Given, Layout, Table, decode, json_objects, objects_table, parse_table, without_guard
from matching.model import points
from stewardship.campaigns.access import Access
from stewardship.label_io.answers import Answer, Named, verdict_of
from stewardship.label_io.columns import Columns
from stewardship.label_io.finder import Finder, Found, NamedSource
from stewardship.label_io.formats import dedupe
from stewardship.label_io.formats.table import read_answers
from stewardship.labels.decisions import Claim
from stewardship.labels.frames import implied_through
from stewardship.labels.implications import Chain, ends
from stewardship.labels.models import Origin, Relation, Verdict
from stewardship.limits import LIMITS
from stewardship.quality.models import Draw

_OPENS_AS_AN_OBJECT = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*\{")
_LIMITS = replace(LIMITS, max_columns=2 * LIMITS.max_columns + 20)
"""A row can have both records' values beside the answer."""
MOST_ANSWERS = 200_000
_LONGEST_NAME = 150
_ORIGINS = frozenset(Origin.values)


def label_table(data: bytes, name: str) -> Table:
    given = Given(data, name, Layout(), _LIMITS)
    if _OPENS_AS_AN_OBJECT.match(data):
        found = [one for _, one in islice(json_objects(given, decode(data, name)), 2)]
        if len(found) == 1 and found[0].keys() & set(dedupe.LISTS):
            return objects_table(given, ((1, row) for row in dedupe.flattened(found[0], name)))
    return parse_table(data, name, limits=given.limits)


@dataclass(frozen=True)
class Problem:
    """Why an answer is not imported."""

    position: int
    place: str
    cause: str | Chain

    @property
    def text(self) -> str:
        return self.cause if isinstance(self.cause, str) else f"It contradicts other answers, by which {self.cause}."


@dataclass(frozen=True)
class Row:
    position: int
    place: str
    claim: Claim
    names: str
    differing: list[str]
    """The records that have never had the values that were seen."""
    draw: Draw | None

    def problem(self, cause: str | Chain) -> Problem:
        return Problem(self.position, self.place, cause)


@dataclass
class LabelFile:
    design: Design | None
    warnings: tuple[str, ...]
    blank: int
    """Pairs without an answer."""
    sources: list[NamedSource]
    rows: list[Row] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def read_file(access: Access, data: bytes, name: str, sources: Mapping[str, str]) -> LabelFile:
    """Read a file's answers. A faulty row becomes a problem, and a fault of the whole file raises `InputError`."""
    table, columns = label_table(data, name), Columns(access.campaign, access)
    if not columns.sources:
        raise InputError("Labels are about records, and the campaign has none yet. Load its sources first.")
    pairs = read_answers(table, columns)
    answers = [one for one in pairs if one.label.strip() or one.fault]
    if len(answers) > MOST_ANSWERS:
        raise InputError(f"{name} has {len(answers):,} answers; the limit is {MOST_ANSWERS:,} a file. Split it.")
    finder = Finder(columns, [side for one in answers for side in one.sides], sources)
    notes = (*table.warnings, *sorted({one.note for one in answers} - {""}))
    found = LabelFile(find_design(table), notes, len(pairs) - len(answers), [*finder.sources.values()])
    gone = _ThroughGone()
    for position, answer in enumerate(answers):
        try:
            verdict, (left, right) = _verdict(answer), (_find(side, finder) for side in answer.sides)
            if isinstance(left, Found) and isinstance(right, Found):
                found.rows.append(_row(position, answer, verdict, left, right))
            else:
                gone.add(position, answer.place, verdict, left, right)
        except InputError as error:
            found.problems.append(Problem(position, answer.place, str(error)))
    if gone.labels:
        found.rows += (implied := gone.implied_rows())
        found.warnings += (
            f"Answers about removed records: {len(gone.labels):,}. Labels that they imply for other records, which "
            f"are imported in their place: {len(implied):,}.",
        )
    return found


class _ThroughGone:
    """A file's answers about removed records that the campaign lacks. Such records get negative numbers."""

    def __init__(self) -> None:
        self.labels: list[tuple[int, int, str]] = []
        self._known, self._gone = Implications(), dict[tuple[str, str], int]()
        self._present: dict[int, tuple[int, str, Found]] = {}

    def add(self, position: int, place: str, verdict: str, *sides: Found | Named) -> None:
        pair = ends(*map(self._number, sides))
        if pair[0] == pair[1]:
            raise InputError("Both sides are the same record.")
        if {verdict, self._known.verdict(pair)} == {Verdict.MATCH, Verdict.DISTINCT}:
            raise InputError("It contradicts the file's other answers about removed records.")
        self._known.add(pair, verdict)
        self.labels.append((*pair, verdict))
        for side in sides:
            if isinstance(side, Found):
                self._present.setdefault(side.record, (position, place, side))

    def implied_rows(self) -> list[Row]:
        """A row for each implied pair, placed at the later of the lines that first name its records."""
        rows = []
        for left, right, verdict in implied_through(self.labels, set(self._gone.values())):
            (_, _, one), (position, place, other) = sorted(
                (self._present[left], self._present[right]), key=itemgetter(0)
            )
            rows.append(_row(position, Answer(place, (), verdict, {"origin": Origin.IMPLIED}), verdict, one, other))
        return rows

    def _number(self, side: Found | Named) -> int:
        if isinstance(side, Found):
            return side.record
        return self._gone.setdefault((side.source, side.key), -1 - len(self._gone))


def _find(side: Named, finder: Finder) -> Found | Named:
    """The campaign's record, or `side` itself if that is marked as removed and the campaign has none like it."""
    try:
        found = finder.find(side)
    except InputError:
        if side.is_removed and side.key:
            return side
        raise
    return side if side.is_removed and found.differs else found


def _verdict(answer: Answer) -> str:
    if answer.fault:
        raise InputError(answer.fault)
    if not (verdict := verdict_of(answer.label)):
        raise InputError(f"The label {answer.label[:100]!r} is not match, distinct or unsure.")
    return verdict


def _row(position: int, answer: Answer, verdict: str, left: Found, right: Found) -> Row:
    if left.record == right.record:
        raise InputError(f"Both sides are the same record, {left.name}.")
    details = answer.details
    origin, score = details.get("origin", "").lower(), _share(details.get("score", ""), "score")
    claim = Claim(
        {left.record: left.version, right.record: right.version},
        str(verdict),
        origin if origin in _ORIGINS else Origin.IMPORT.value,
        None if score is None else points(score),
        without_guard(details.get("steward", ""))[:_LONGEST_NAME],
        _moment(details.get("decided_at", "")),
        _relation(details.get("relation", ""), verdict),
    )
    differing = [side.name for side in (left, right) if side.differs]
    return Row(position, answer.place, claim, f"{left.name} and {right.name}", differing, _draw(claim, details))


def _relation(text: str, verdict: str) -> str:
    kind = text.strip().lower().replace(" ", "_")
    if kind and kind not in Relation.values:
        raise InputError(f"The relation {text[:100]!r} is not one of {', '.join(Relation.values)}.")
    if kind and verdict != Verdict.DISTINCT:
        raise InputError("A relation goes with the label distinct. Change the label, or empty the relation.")
    return kind


def _draw(claim: Claim, details: Mapping[str, str]) -> Draw | None:
    """The draw that a row describes, if any. `match --sample` only numbers its strata, so its pairs are drawn again."""
    stratum = re.fullmatch(r"vetoed|from (\S+)|never compared ([1-9])", details.get("stratum", "").lower())
    if not (stratum and details["sample"] and (chance := _share(details["chance"], "chance"))):
        return None
    lowest = points(_share(stratum[1], "stratum") or 0) if stratum[1] else VETOED
    lowest = WIDER + 1 - int(stratum[2]) if stratum[2] else lowest
    design, (left, right) = str(Design.parse(details["sample"])), claim.ends
    return Draw(left_id=left, right_id=right, design=design, stratum=lowest, chance=chance)


def _share(text: str, what: str) -> float | None:
    try:
        share = float(text.replace(",", ".")) if text else None
    except ValueError:
        share = -1
    if share is not None and not 0 <= share <= 1:
        raise InputError(f"The {what} {text[:100]!r} is not a number from 0 to 1.")
    return share


def _moment(text: str) -> datetime | None:
    """Read a time, in UTC unless it states a zone."""
    try:
        at = datetime.fromisoformat(text) if text else None
    except ValueError:
        at = datetime.min
    if at and not 1970 < at.year < 9000:
        raise InputError(
            f"The time {text[:100]!r} is not written like 2024-03-31T14:05:00Z. Restore the cell, or empty it."
        )
    return at.replace(tzinfo=at.tzinfo or UTC) if at else None
