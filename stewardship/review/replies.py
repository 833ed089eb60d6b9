"""What can be said to each kind of task, and the decisions that it makes. Answers store it as JSON."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import combinations
from typing import Any, Self

from django.utils.translation import gettext as _

from stewardship.campaigns.access import Access, masked_refusal
from stewardship.entities.corrections import Choice, checked_source_records, choose_values
from stewardship.entities.entity import Entity, entity_of
from stewardship.entities.guard.changes import Standing
from stewardship.entities.guard.clearances import clear
from stewardship.entities.staleness import Amendable, refuse_if_changed
from stewardship.labels import decisions
from stewardship.labels.decisions import Claim, Contradiction, Refused
from stewardship.labels.implications import Chain
from stewardship.labels.models import PAIR_ANSWERS, Action, Origin, Verdict, answer_in_words
from stewardship.review.models import OPEN, Queue, Task
from stewardship.review.questions import question_of
from stewardship.runs.models import Publication
from stewardship.sources.models import RecordVersion


@dataclass(frozen=True)
class PairReply:
    verdict: str
    versions: list[int]
    """Those that were seen."""
    relation: str = ""

    @classmethod
    def of(cls, answer: str, versions: list[int]) -> Self:
        verdict, relation = PAIR_ANSWERS[answer]
        return cls(verdict, versions, relation)

    @property
    def answer(self) -> str:
        """Its key in `PAIR_ANSWERS`. Two stewards agree only if this is equal."""
        return self.relation or self.verdict

    def __str__(self) -> str:
        return answer_in_words(self.verdict, self.relation)

    def claims(self, task: Task) -> list[Claim]:
        seen = _seen(self.versions, task)
        if len(seen) != 2:
            raise Refused(_("The answer must be about both of the task's records."))
        # In whichever queue a drawn pair is answered, no model may learn from it.
        is_drawn = any(twin.queue == Queue.AUDIT and twin.state in OPEN for twin in task.twins)
        origin = Origin.AUDIT if is_drawn else task.queue
        return [Claim(seen, self.verdict, origin, task.score, relation=self.relation)]


@dataclass(frozen=True)
class GroupReply:
    parts: list[list[int]]
    """The versions that were seen, sorted into entities."""

    def __str__(self) -> str:
        return "All the same" if len(self.parts) == 1 else f"{len(self.parts)} entities"

    def claims(self, task: Task) -> list[Claim]:
        """A claim for each pair. One that contradicts a label given since the task was asked is refused."""
        part_of = {version: at for at, part in enumerate(self.parts) for version in part}
        seen = _seen([version for part in self.parts for version in part], task)
        if len(seen) < 2:
            raise Refused(_("The answer must be about at least two records."))
        claims = [
            Claim(dict([a, b]), Verdict.MATCH if part_of[a[1]] == part_of[b[1]] else Verdict.DISTINCT, Origin.REVIEW)
            for a, b in combinations(sorted(seen.items()), 2)
        ]
        held = decisions.labels_of([claim.ends for claim in claims])
        firm = {
            pair: label.verdict
            for pair, label in held.items()
            if label.verdict != Verdict.UNSURE and not label.is_stale and label.decision_id > task.after_decision
        }
        for pair in (claim.ends for claim in claims if firm.get(claim.ends, claim.verdict) != claim.verdict):
            raise Contradiction(Chain(list(pair), pair if firm[pair] == Verdict.DISTINCT else None))
        # A group's answer says nothing of relations, so a pair that stays apart keeps its own.
        return [
            replace(claim, relation=label.decision.relation) if label and label.verdict == claim.verdict else claim
            for claim, label in ((claim, held.get(claim.ends)) for claim in claims if claim.ends not in firm)
        ]


@dataclass(frozen=True)
class GoldenReply:
    choices: dict[str, Choice]
    seen: list[int]
    shown: dict[str, str] = field(default_factory=dict)
    """The fingerprints of the golden values that were on the screen. They are not stored."""

    def __str__(self) -> str:
        return f"Chose {', '.join(self.choices)}"


@dataclass(frozen=True)
class ChangeReply:
    accepts: bool
    seen: list[int]

    def __str__(self) -> str:
        return _("Accept the new") if self.accepts else _("Keep the old")

    def question(self, task: Task) -> tuple[Entity, Sequence[Standing]]:
        """The entity and its changes. An answer is only for the very values that were seen."""
        asked = question_of(task, Publication.of(task.campaign))
        if asked is None or asked.entity is None:
            raise Refused(_("That change no longer waits for an answer."))
        if asked.seen != self.seen:
            raise Amendable(_("Nothing was saved, because the values have changed again since you saw them."))
        return asked.entity, asked.changes


CHANGE_ANSWERS = {"accept": True, "keep": False}
Reply = PairReply | GroupReply | GoldenReply | ChangeReply
_REPLIES: dict[str, type[Reply]] = {Queue.GROUPS: GroupReply, Queue.GOLDEN: GoldenReply, Queue.GUARDED: ChangeReply}


def stored(reply: Reply) -> dict[str, Any]:
    return {name: said for name, said in asdict(reply).items() if name != "shown" and said != ""}


def restored(said: dict[str, Any]) -> Reply:
    if "accepts" in said:
        return ChangeReply(**said)
    if "choices" in said:
        return GoldenReply({column: Choice(**choice) for column, choice in said["choices"].items()}, said["seen"])
    return GroupReply(**said) if "parts" in said else PairReply(**said)


def check(reply: Reply, task: Task) -> None:
    """Refuse an answer that could not take effect now."""
    if not isinstance(reply, _REPLIES.get(task.queue, PairReply)):
        raise Refused(_("That is no answer to this kind of task."))
    if isinstance(reply, ChangeReply):
        reply.question(task)
    elif isinstance(reply, GoldenReply):
        if not reply.choices:
            raise Refused(_("Choose at least one value."))
        refuse_if_changed(entity := _entity(task), reply.seen, reply.shown)
        checked_source_records(entity, reply.choices)
    else:
        for chain in decisions.contradictions(reply.claims(task)).values():
            raise Contradiction(chain)


def refuse_unseen(reply: Reply, task: Task, access: Access) -> None:
    """Refuse an answer about values that are masked for whoever gives it."""
    if not (access.masked and isinstance(reply, GoldenReply | ChangeReply)):
        return
    columns = sorted(access.masked.intersection(reply.choices)) if isinstance(reply, GoldenReply) else []
    if (question := question_of(task, Publication.of(access.campaign))) and question.is_barred_to(access):
        columns += question.masked_columns(access)
    if columns:
        raise Refused(masked_refusal(columns[0]))


def apply(reply: Reply, task: Task, action: Action) -> None:
    if isinstance(reply, ChangeReply):
        clear(action, *reply.question(task), accepts=reply.accepts)
    elif isinstance(reply, GoldenReply):
        choose_values(action, _entity(task), reply.choices, Origin.REVIEW)
    else:
        decisions.record(action, reply.claims(task))


def _seen(versions: list[int], task: Task) -> dict[int, int]:
    found = RecordVersion.objects.filter(pk__in=versions, record__in=task.records or task.ends)
    seen = dict(found.values_list("record", "pk"))
    if len(seen) != len(versions):
        raise Refused(_("The answer names other records than the task's, or one of them twice."))
    return seen


def _entity(task: Task) -> Entity:
    if entity := entity_of(Publication.of(task.campaign), task.left_id):
        return entity
    raise Refused(_("The task's record has been removed from its source."))
