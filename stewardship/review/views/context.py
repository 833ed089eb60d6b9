"""The template context that shows a question: a pair, a group or a golden record."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from stewardship.accounts.models import User
from stewardship.campaigns.access import Access
from stewardship.campaigns.values import legible
from stewardship.entities.entity import ordered_columns
from stewardship.entities.forms import choice_rows
from stewardship.review import replies
from stewardship.review.cleaned import Cleaned
from stewardship.review.clutter import clutter
from stewardship.review.models import Answer, Comment, Task
from stewardship.review.questions import Question
from stewardship.review.remarks import visible_answers, visible_comments
from stewardship.review.replies import GoldenReply, GroupReply, Reply
from stewardship.review.side_by_side import Span, mark_differences, shown_spans
from stewardship.review.spellings import spellings_of
from stewardship.review.views.pairs import pair_context

PARTS = [*ascii_uppercase, *(2 * letter for letter in "ABCD")]
"""The letters that name a group's parts, enough for each record of the largest group to be alone."""


@dataclass(frozen=True)
class Said:
    answer: Answer
    reply: Reply


def question_context(question: Question, access: Access, refused: Reply | None = None) -> dict[str, Any]:
    """The context for a question's form.

    It starts from the user's `refused` answer, so that nothing typed is lost, or else from the last answer given.
    """
    task = question.task
    said, comments = visible_remarks(task, access.user)
    standing = [one for one in said if one.answer.is_standing]
    proposed = refused or (standing[-1].reply if standing else None)
    context: dict[str, Any] = {"question": question, "task": task, "said": standing, "comments": comments}
    if task.is_pair:
        return context | pair_context(question, access)
    context["unseen"] = [access.campaign.title_of(name) for name in question.masked_columns(access)]
    context["is_barred"] = question.is_barred_to(access)
    if question.changes:
        return context
    if question.entity:
        chosen = proposed.choices if isinstance(proposed, GoldenReply) else None
        columns = list(
            dict.fromkeys([*question.columns, *(name for name in chosen or () if name in question.run.columns)])
        )
        columns = [name for name in columns if name not in access.masked]
        return context | {"rows": choice_rows(question.entity, question.members, columns, chosen)}
    return context | _group(question, proposed if isinstance(proposed, GroupReply) else None, access)


def visible_remarks(task: Task, user: User) -> tuple[list[Said], list[Comment]]:
    """The answers and comments on a task that this user may see."""
    # Most tasks have neither, and finding that out costs a fifth of asking which are hidden.
    if not task.answers.values("pk").union(task.comments.values("pk"), all=True).exists():
        return [], []
    answers = visible_answers(user).filter(task=task).select_related("by").order_by("pk")
    comments = visible_comments(user).filter(task=task).select_related("by").order_by("pk")
    return [Said(one, replies.restored(one.said)) for one in answers], list(comments)


def _group(question: Question, proposed: GroupReply | None, access: Access) -> dict[str, Any]:
    part_of = {version: at for at, part in enumerate(proposed.parts if proposed else []) for version in part}
    places = [part_of.get(member.version_id, member.entity_id) for member in question.members]
    letters = dict(zip(dict.fromkeys(places), PARTS, strict=False))
    columns = [(member, letters[place]) for member, place in zip(question.members, places, strict=True)]
    return {"columns": columns, "letters": PARTS[: len(columns)], "rows": _group_rows(question, access)}


def _group_rows(question: Question, access: Access) -> list[tuple[str, list[list[Span]], bool]]:
    """Each column, its values marked against the commonest, and whether it is clutter. What differs comes first."""
    run, quiet = question.run, clutter(question.publication, question.values)
    texts = {name: [legible(own[name]) for own in question.values] for name in ordered_columns(run)}
    varied = [name for name, some in texts.items() if len(set(some) - {""}) > 1 and name not in quiet]
    sources = [member.record.source.name for member in question.members]
    cleaned = Cleaned.by_run(run, question.members) or Cleaned.of(question.values, sources, run.rules, varied)

    def marked(column: str, values: list[str]) -> list[list[Span]]:
        field = cleaned.fields.get(column)
        real = [value for at, value in enumerate(values) if value and not cleaned.is_blank(field, at)]
        usual = values.index(max(real, key=real.count, default=values[0]))
        return [
            _against(values[usual], value, spellings_of(run.rules, field))
            if value in real and column not in quiet and not cleaned.are_equal(field, usual, at)
            else [Span(value, False)]
            for at, value in enumerate(values)
        ]

    rows = [
        (name, [shown_spans(access, name, spans) for spans in marked(name, some)], name in quiet)
        for name, some in texts.items()
        if any(some)
    ]
    rows[1:] = sorted(rows[1:], key=lambda row: (row[2], not any(span.differs for cell in row[1] for span in cell)))
    return rows


def _against(usual: str, value: str, spellings: dict[str, str]) -> list[Span]:
    """A value with its differences marked. One that only lacks something of the usual one is marked whole."""
    theirs, own = mark_differences(usual, value, spellings)
    lacks = any(span.differs for span in theirs) and not any(span.differs for span in own)
    return [Span(value, True)] if lacks else own
