"""The template context that shows a question: a pair, a group or a golden record."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from stewardship.accounts.models import User
from stewardship.entities.entity import ordered_columns
from stewardship.entities.forms import choice_rows
from stewardship.review import replies
from stewardship.review.models import OPEN, Answer, Comment, Queue, State, Task
from stewardship.review.questions import Question
from stewardship.review.replies import GoldenReply, GroupReply, Reply
from stewardship.review.side_by_side import Span, mark_differences, side_by_side

PARTS = [*ascii_uppercase, *(2 * letter for letter in "ABCD")]
"""The letters that name a group's parts, enough for each record of the largest group to be alone."""


@dataclass(frozen=True)
class Said:
    answer: Answer
    reply: Reply


def question_context(question: Question, user: User, refused: Reply | None = None) -> dict[str, Any]:
    """The context for a question's form.

    It starts from the user's `refused` answer, so that nothing typed is lost, or else from the last answer given.
    """
    task = question.task
    said, comments = visible_remarks(task, user)
    standing = [one for one in said if one.answer.is_standing]
    proposed = refused or (standing[-1].reply if standing else None)
    context: dict[str, Any] = {"question": question, "task": task, "said": standing, "comments": comments}
    if task.is_pair:
        return context | pair_context(question)
    if question.entity:
        chosen = proposed.choices if isinstance(proposed, GoldenReply) else None
        columns = list(
            dict.fromkeys([*question.columns, *(name for name in chosen or () if name in question.run.columns)])
        )
        return context | {"rows": choice_rows(question.entity, question.members, columns, chosen)}
    return context | _group(question, proposed if isinstance(proposed, GroupReply) else None)


def visible_remarks(task: Task, user: User) -> tuple[list[Said], list[Comment]]:
    """The answers and comments on a task that this user may see.

    While a task waits for its second steward, only the first can see what the first said.
    """
    answers = list(task.answers.filter(is_undone=False).select_related("by").order_by("pk"))
    firsts = {one.by_id for one in answers if one.is_standing and task.state in OPEN} - {user.pk}
    said = [Said(one, replies.restored(one.said)) for one in answers if one.by_id not in firsts]
    return said, [one for one in task.comments.select_related("by").order_by("pk") if one.by_id not in firsts]


def pair_context(question: Question) -> dict[str, Any]:
    # What the rules think is kept from whoever teaches or audits them.
    pair = question.pair if question.task.queue == Queue.REVIEW else None
    left, right = question.values
    figures = pair.figures | {"score": pair.score, "thin": pair.thin} if pair else {}
    table = side_by_side(left, right, question.run.rules, pair.rule if pair else "", figures)
    is_blind = question.task.queue == Queue.AUDIT
    return {
        "pair": pair,
        "table": table,
        "sides": [(member, 0 if is_blind else question.sizes[member.entity_id]) for member in question.members],
        "together": not is_blind and len(question.sizes) == 1,
        "tells": not is_blind or question.task.state == State.TO_VALIDATE,
    }


def _group(question: Question, proposed: GroupReply | None) -> dict[str, Any]:
    part_of = {version: at for at, part in enumerate(proposed.parts if proposed else []) for version in part}
    places = [part_of.get(member.version_id, member.entity_id) for member in question.members]
    letters = dict(zip(dict.fromkeys(places), PARTS, strict=False))
    rows = [
        (column, _marked([own[column].strip() for own in question.values]))
        for column in ordered_columns(question.run)
        if any(own[column].strip() for own in question.values)
    ]
    columns = [(member, letters[place]) for member, place in zip(question.members, places, strict=True)]
    return {"columns": columns, "letters": PARTS[: len(columns)], "rows": rows}


def _marked(values: list[str]) -> list[list[Span]]:
    """Each value, with its differences from the commonest one marked."""
    usual = max(filter(None, values), key=values.count)
    return [mark_differences(usual, value)[1] for value in values]
