"""The template context that shows a pair: what decides first, its rival beside it, and the reason."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from matching.cluster import MERGE
from stewardship.campaigns.access import Access
from stewardship.campaigns.values import shown
from stewardship.entities.models import Membership
from stewardship.review.cleaned import Cleaned, columns_of
from stewardship.review.clutter import clutter
from stewardship.review.models import Queue, State
from stewardship.review.questions import Question
from stewardship.review.reasons import findings, why_unmerged
from stewardship.review.rivals import rival_of
from stewardship.review.side_by_side import Row, SideBySide, side_by_side

_MOST_ONE_SIDED = 3
"""How many columns that the rules do not read, and that only one of the records fills, stay out of the fold."""


def pair_context(question: Question, access: Access) -> dict[str, Any]:
    # What the rules think is kept from whoever teaches or audits them.
    pair = question.pair if question.task.queue == Queue.REVIEW else None
    run, title_of, is_blind = question.run, access.campaign.title_of, question.task.queue == Queue.AUDIT
    quiet = clutter(question.publication, question.values)

    def compared(members: list[Membership], rule: str = "", figures: Mapping[str, Any] | None = None) -> SideBySide:
        values = [run.values_of(member.version) for member in members]
        sources = [member.record.source.name for member in members]
        cleaned = Cleaned.by_run(run, members)
        return side_by_side(values, sources, run.rules, rule, figures or {}, partial(shown, access), quiet, cleaned)

    figures = pair.figures | {"score": pair.score, "thin": pair.thin} if pair else {}
    table = compared(question.members, pair.rule if pair else "", figures)
    rows, folded = _arranged(table, question)
    if rival := pair and rival_of(question, pair):
        beside = compared([question.members[rival.fits], rival.member])
        theirs = {(row.name, row.is_field): row.right for row in [*beside.fields, *beside.others]}
        rows, folded = (
            [replace(row, rival=theirs.get((row.name, row.is_field), [])) for row in some] for some in (rows, folded)
        )
    return {
        "pair": pair,
        "suggested": question.suggested_relation if question.task.queue == Queue.REVIEW else None,
        "table": table,
        "bars": list(table.bars.items()),
        "rows": rows,
        "folded": folded,
        "rival": rival,
        "fitted": rival and question.members[rival.fits].record,
        "findings": findings(rows, title_of),
        "why": why_unmerged(pair, rows, title_of) if pair and pair.band != MERGE else "",
        "sides": [(member, 0 if is_blind else question.sizes[member.entity_id]) for member in question.members],
        "together": not is_blind and len(question.sizes) == 1,
        "tells": not is_blind or question.task.state == State.TO_VALIDATE,
    }


def masked_agreement(question: Question, access: Access) -> dict[str, str]:
    """For a program, how a pair agrees in the fields and columns whose values it cannot compare itself."""
    run = question.run
    if not (question.task.is_pair and access.masked):
        return {}
    sources, cleaned = [one.record.source.name for one in question.members], Cleaned.by_run(run, question.members)
    table = side_by_side(question.values, sources, run.rules, "", {}, partial(shown, access), (), cleaned)
    fields = {field.name for field in run.rules.fields if access.masked.intersection(columns_of(field, run.columns))}
    rows = [row for row in table.fields if row.name in fields] + [
        row for row in table.others if row.name in access.masked
    ]
    return {row.name: row.agreement for row in rows}


def _arranged(table: SideBySide, question: Question) -> tuple[list[Row], list[Row]]:
    """The rows to show and those to fold away. After the name comes what differs, whether or not the rules read it."""
    run = question.run
    naming = [row for row in table.fields[:1] if row.name == run.rules.fields[0].name]
    offered = [set(run.shared_names[member.record.source.name].values()) for member in question.members]
    one_sided = [row for row in table.others if row.agreement == "blank" and all(row.name in own for own in offered)]
    wanted = [row for row in table.fields[len(naming) :] if row.agreement != "clutter"]
    wanted += [row for row in table.others if row.differs] + one_sided[:_MOST_ONE_SIDED]
    rows = naming + sorted(wanted, key=lambda row: ["different", "similar", "same", "blank"].index(row.agreement))
    return rows, [row for row in [*table.fields, *table.others] if row not in rows]
