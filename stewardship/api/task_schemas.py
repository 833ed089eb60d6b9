"""Tasks as the API shows them, and answers as it takes them."""

from datetime import date, datetime
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, StrictBool

from matching.core import InputError
from stewardship.api.schemas import Id, RecordName, Sent, Text, fraction
from stewardship.campaigns.access import Access
from stewardship.campaigns.values import shown, shown_record
from stewardship.entities.corrections import LONGEST_TYPED_VALUE, Choice
from stewardship.entities.faults import LONGEST_REASON
from stewardship.entities.guard.descriptions import Description, describe_changes
from stewardship.labels.models import Relation, Verdict
from stewardship.review import models
from stewardship.review.models import Queue, Reason, State
from stewardship.review.questions import Question
from stewardship.review.replies import ChangeReply, GoldenReply, GroupReply, PairReply, Reply
from stewardship.review.views.context import visible_remarks
from stewardship.review.views.pairs import masked_agreement

PriorityName = Literal["high", "normal", "low"]
TASK_DETAILS = ("assignee", "left__source", "right__source")


class Task(BaseModel):
    id: int
    kind: Queue
    state: State
    reason: Reason
    outcome: str = Field(description="Once it is resolved: answered, settled or withdrawn.")
    left: RecordName
    right: RecordName | None = Field(description="Null unless it is about a pair.")
    score: float | None = Field(description="Hidden for teaching and audit tasks.")
    priority: PriorityName
    due: date | None
    assignee: str | None

    @classmethod
    def of(cls, task: models.Task, **more: Any) -> Self:
        return cls.model_validate(
            {name: getattr(task, name) for name in ("id", "state", "reason", "outcome", "due")}
            | {
                "kind": task.queue,
                "left": RecordName.of(task.left),
                "right": RecordName.of(task.right) if task.is_pair else None,
                "score": fraction(task.score) if task.queue == Queue.REVIEW else None,
                "priority": models.Priority(task.priority).name.lower(),
                "assignee": task.assignee.username if task.assignee else None,
            }
            | more
        )


class ShownRecord(RecordName):
    version: int
    values: dict[str, str]


class Remark(BaseModel):
    by: str
    at: datetime
    text: str


class Withheld(BaseModel):
    column: str
    value: str


class EarlierValue(BaseModel):
    entity_id: str
    value: str
    records: list[RecordName]


class NewSource(RecordName):
    file: str
    loaded_at: datetime
    loaded_by: str | None


class HeldChange(BaseModel):
    column: str
    kept: str = Field(description="What goes out until the change is accepted.")
    new: str
    old: list[EarlierValue] = Field(description="There are several where entities have merged.")
    sources: list[NewSource] = Field(
        description="The records that give the new value, and the loads that brought them."
    )
    faults: list[str] = Field(description="What is wrong with the new value in itself.")

    @classmethod
    def of(cls, one: Description, access: Access) -> Self:
        def value(text: str) -> str:
            return shown(access, one.column, text, exact=True)

        old = [
            EarlierValue(entity_id=was.entity_id, value=value(was.text), records=list(map(RecordName.of, was.records)))
            for was in one.earlier
        ]
        sources = [
            NewSource(
                **RecordName.of(giver.record).model_dump(),
                file=load.file_name,
                loaded_at=load.uploaded_at,
                loaded_by=load.uploaded_by.username if load.uploaded_by else None,
            )
            for giver in one.givers
            for load in [giver.version.load]
        ]
        return cls(
            column=one.column, kept=value(one.kept), new=value(one.new), old=old, sources=sources, faults=one.faults
        )


class WholeTask(Task):
    records: list[ShownRecord] = Field(description="As they are now. Empty if there is nothing left to ask.")
    agreement: dict[str, str] = Field(description="For a pair's masked fields and columns: same, different or blank.")
    seen: list[int] = Field(description="Send it back with the answer.")
    columns: list[str] = Field(description="For a golden record, those in which a value is to be chosen.")
    withheld: list[Withheld] = Field(description="Values that may be other records'. To claim one, type it.")
    changes: list[HeldChange] = Field(description="For a changed bank account or tax id.")
    answers: list[Remark]
    comments: list[Remark]

    @classmethod
    def shown(cls, task: models.Task, question: Question | None, access: Access) -> Self:
        said, comments = visible_remarks(task, access.user)
        members = zip(question.members, question.values, strict=True) if question else ()
        withheld = question.entity.withheld if question and question.entity else []
        changes = describe_changes(question.entity, question.changes) if question and question.entity else []
        return cls.of(
            task,
            changes=[HeldChange.of(one, access) for one in changes],
            records=[
                ShownRecord(
                    source=one.record.source.name,
                    key=one.record.key,
                    version=one.version_id,
                    values=shown_record(access, values),
                )
                for one, values in members
            ],
            agreement=masked_agreement(question, access) if question else {},
            seen=question.seen if question else [],
            columns=question.columns if question and question.entity else [],
            withheld=[
                Withheld(column=one.column, value=shown(access, one.column, one.value or "", exact=True))
                for one in withheld
            ],
            answers=[Remark(by=one.answer.by.username, at=one.answer.at, text=str(one.reply)) for one in said],
            comments=[Remark(by=one.by.username, at=one.at, text=one.text) for one in comments],
        )


class ChosenValue(Sent):
    """A member's value or a typed one for a column. With neither, the column goes back to the rules."""

    version: Id | None = Field(None, description="The version of the member whose value it is.")
    typed: Text | None = Field(None, max_length=LONGEST_TYPED_VALUE, description="An empty one blanks the value.")
    reason: Text = Field("", max_length=LONGEST_REASON, description="Needed for a typed value that fails a check.")

    def choice(self) -> Choice:
        if None not in (self.version, self.typed):
            raise InputError("A value is either a member's or typed, not both.")
        return Choice(self.version, self.typed, self.reason)


def pair_answer(verdict: Verdict | None, relation: Relation | None) -> str:
    """The key in `PAIR_ANSWERS` of what was sent. It is empty if that is nothing about a pair."""
    if relation and verdict != Verdict.DISTINCT:
        raise InputError("A relation goes with the verdict distinct.")
    return str(relation or verdict or "")


class Answer(Sent):
    verdict: Verdict | None = Field(None, description="For a pair.")
    relation: Relation | None = Field(None, description="With the verdict distinct: how the two are related.")
    parts: list[list[Id]] | None = Field(None, max_length=100, description="For a group: versions, a list an entity.")
    values: dict[Text, ChosenValue] | None = Field(None, description="For a golden record, by column.")
    accept: StrictBool | None = Field(None, description="For a changed account or tax id. It needs `seen`.")
    seen: list[Id] | None = Field(None, max_length=10_000, description="The task's `seen`. By default, as it is now.")

    def reply(self, question: Question | None) -> Reply:
        if [self.verdict, self.parts, self.values, self.accept].count(None) != 3:
            raise InputError("Give one of verdict, parts, values and accept.")
        if self.accept is not None:
            if not self.seen:
                raise InputError("seen: send the task's `seen`, so that a later change is not accepted unread.")
            return ChangeReply(self.accept, self.seen)
        seen, answer = self.seen or (question.seen if question else []), pair_answer(self.verdict, self.relation)
        if self.values is not None:
            return GoldenReply({column: one.choice() for column, one in self.values.items()}, seen)
        return PairReply.of(answer, seen) if answer else GroupReply(list(filter(None, self.parts or [])))
