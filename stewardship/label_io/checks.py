"""Work out what importing a file would do, and the report of it that is stored and shown."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Self

from pydantic import BaseModel, Field

from matching.evaluation import Design
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Role
from stewardship.label_io.finder import NamedSource
from stewardship.label_io.models import Import
from stewardship.label_io.reader import LabelFile, Problem, Row
from stewardship.labels import decisions
from stewardship.labels.implications import Ends, Known
from stewardship.labels.models import Label, Origin, Verdict
from stewardship.quality.models import Sample

_PROBLEMS_KEPT, _SOURCES_KEPT = 500, 50


@dataclass(frozen=True)
class Options:
    replace: bool = False
    """Answers supersede labels that say the opposite."""
    despite_changes: bool = False
    """Answers count though they were given to values that a record has never had here."""
    sources: dict[str, str] = field(default_factory=dict)
    """For sources as the file calls them, the campaign's."""


@dataclass
class Report:
    blank: int
    problems: list[Problem]
    notes: list[str]
    sources: list[NamedSource]
    rows: list[Row] = field(default_factory=list)
    """Those that would become labels."""
    superseded: list[int] = field(default_factory=list)
    """The decisions whose place they would take."""
    unchanged: int = 0
    """Answers that a label, or another row, already gives."""
    design: Design | None = None
    """The audit sample that would come into force."""
    token: str = ""
    """Differs if the import would leave other labels than this report says, or replace others."""

    @property
    def new(self) -> int:
        return len(self.rows) - len(self.superseded)


def check(file: LabelFile, access: Access, options: Options) -> Report:
    report = Report(file.blank, [*file.problems], [*file.warnings], file.sources)
    rows = _not_yet_implied(_once(_as_seen(file.rows, options, report), report), report)
    held = decisions.labels_of([row.claim.ends for row in rows])
    rows = [row for row in rows if is_news(row, held.get(row.claim.ends), options, report)]
    # A label stays if the row that would replace it is ruled out, and may then rule out others.
    while ruled_out := decisions.contradictions([row.claim for row in rows]):
        report.problems += [rows[at].problem(chain) for at, chain in ruled_out.items()]
        labels_stay = any(rows[at].claim.ends in held for at in ruled_out)
        rows = [row for at, row in enumerate(rows) if at not in ruled_out]
        if not labels_stay:
            break
    report.rows, report.superseded = rows, [held[r.claim.ends].decision_id for r in rows if r.claim.ends in held]
    report.problems.sort(key=lambda problem: problem.position)
    if file.design:
        _take_sample(file.design, access, report)
    # An answer that a steward gives meanwhile, and that agrees with the file, changes none of these.
    outcome = [row.claim for row in file.rows], [one.position for one in report.problems], report.superseded
    report.token = blake2b(repr((outcome, report.design)).encode(), digest_size=12).hexdigest()
    return report


def _as_seen(rows: Iterable[Row], options: Options, report: Report) -> Iterable[Row]:
    for row in rows:
        if row.differing and not options.despite_changes:
            cause = f"It was answered for other values than {' and '.join(row.differing)} ever had here."
            report.problems.append(row.problem(cause))
        else:
            yield row


def _once(rows: Iterable[Row], report: Report) -> list[Row]:
    """Keep one row a pair. A firm answer outranks unsure, and a pair that is answered both ways is left out."""
    pairs: dict[Ends, list[Row]] = {}
    for row in sorted(rows, key=_is_implied):
        pairs.setdefault(row.claim.ends, []).append(row)
    kept = []
    for own in pairs.values():
        firm = {row.claim.verdict: row for row in reversed(own) if row.claim.verdict != Verdict.UNSURE}
        if len(firm) > 1:
            said = f"the same on {firm[Verdict.MATCH].place}, but different on {firm[Verdict.DISTINCT].place}"
            report.problems += [row.problem(f"{row.names} are {said}.") for row in own]
        elif len(kinds := sorted({row.claim.relation for row in own} - {""})) > 1:
            report.problems += [row.problem(f"{row.names} are related as {' and as '.join(kinds)}.") for row in own]
        else:
            kept.append(next((row for row in own if row.claim.relation), next(iter(firm.values()), own[0])))
            report.unchanged += len(own) - 1
    return kept


def _is_implied(row: Row) -> bool:
    return row.claim.origin == Origin.IMPLIED


def _not_yet_implied(rows: list[Row], report: Report) -> list[Row]:
    """Leave out implied pairs that the campaign's labels imply too, so that undoing those still frees them."""
    known = Known(end for row in filter(_is_implied, rows) for end in row.claim.ends)
    kept = [row for row in rows if not (_is_implied(row) and known.verdict(row.claim.ends) == row.claim.verdict)]
    report.unchanged += len(rows) - len(kept)
    return kept


def is_news(row: Row, label: Label | None, options: Options, report: Report) -> bool:
    claim = row.claim
    if label is None or (label.is_stale and _is_later(claim.versions, label.decision.versions)):
        return True
    if claim.verdict == label.verdict and label.decision.origin == Origin.IMPLIED and not _is_implied(row):
        return True
    has_other_relation = claim.relation not in ("", label.decision.relation)
    if has_other_relation and claim.verdict == label.verdict and not label.decision.relation:
        return True
    if claim.verdict in (label.verdict, Verdict.UNSURE) and not has_other_relation:
        report.unchanged += 1
        return False
    if label.verdict == Verdict.UNSURE or options.replace:
        return True
    said = f"{label.decision.steward} has answered “{label.get_verdict_display()}” for {row.names}"
    report.problems.append(row.problem(f"It contradicts a label: {said}."))
    return False


def _is_later(versions: dict[int, int], seen: dict[int, int]) -> bool:
    return versions != seen and all(version >= seen[record] for record, version in versions.items())


def _take_sample(design: Design, access: Access, report: Report) -> None:
    held = Sample.in_force(access.campaign)
    if held is None and access.has(Role.OWNER):
        report.design = design
    elif held is None:
        report.notes.append(f"The file holds an audit sample ({design}). It comes into force if an owner imports it.")
    elif held.design.seed != design.seed:
        report.notes.append(f"The file's audit sample has the seed {design.seed}. The campaign keeps its own sample.")


class LeftOut(BaseModel):
    place: str
    text: str


class Summary(BaseModel):
    """What importing a file would do or, once it is imported, did."""

    new: int
    replaced: int
    unchanged: int = Field(description="Answers that a label, or another row, already gives.")
    blank: int = Field(description="Pairs without an answer.")
    left_out: int
    problems: list[LeftOut] = Field(description=f"Why rows are left out, for the first {_PROBLEMS_KEPT}.")
    notes: list[str]
    sources: list[NamedSource] = Field(description="As the file calls them. An `unknown` one needs your choice.")
    sample: str | None = Field(description="The audit sample that comes into force with it.")
    token: str = Field(description="Send it to confirm this report.")

    @classmethod
    def of(cls, report: Report) -> Self:
        return cls(
            **{name: getattr(report, name) for name in ("new", "unchanged", "blank", "notes", "token")},
            replaced=len(report.superseded),
            left_out=len(report.problems),
            problems=[LeftOut(place=one.place, text=one.text) for one in report.problems[:_PROBLEMS_KEPT]],
            sources=sorted(report.sources, key=lambda one: (one.how == "named", -one.records))[:_SOURCES_KEPT],
            sample=str(report.design) if report.design else None,
        )

    @property
    def labels(self) -> int:
        return self.new + self.replaced


def summary_of(upload: Import) -> Summary | None:
    return Summary.model_validate(upload.report) if upload.report else None
