"""Answer a task, validate an answer, and undo either."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from stewardship.audit.log import log
from stewardship.audit.models import Entry, Event
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Campaign, Role
from stewardship.entities.corrections import take_back_overrides, write_reversals
from stewardship.jobs.scheduler import start_job
from stewardship.labels import decisions
from stewardship.labels.batches import Work, needs_a_batch, write_batch
from stewardship.labels.decisions import Changes, Refused
from stewardship.labels.implications import Ends
from stewardship.labels.models import Action, Batch, Decision
from stewardship.labels.settled import take_back_settlement
from stewardship.review import replies
from stewardship.review.closure import answers_task, close_group_tasks, close_tasks
from stewardship.review.leases import Leases, give_way, hold, is_held_by
from stewardship.review.models import OPEN, PAIR_QUEUES, Answer, Outcome, Queue, Skip, State, Task
from stewardship.review.replies import PairReply, Reply
from stewardship.storage.rows import Guard


@transaction.atomic
def decide(task: Task, reply: Reply, access: Access) -> Action:
    """Record a steward's answer to a task. The same answer sent twice counts once."""
    return _once(task, reply, access, Action.Kind.ANSWER)


@transaction.atomic
def validate(task: Task, reply: Reply, access: Access) -> Action:
    """Record a validator's final answer to a task that others have answered."""
    access.require(Role.VALIDATOR, changing=True)
    return _once(task, reply, access, Action.Kind.VALIDATION)


@transaction.atomic
def decide_many(answers: Iterable[tuple[Task, Reply]], access: Access) -> Action:
    """Answer all of these tasks, or none. A validator's answer to a task that waits for one validates it."""
    access.require(Role.STEWARD, changing=True)
    access.campaign.lock()
    action = access.campaign.actions.create(kind=Action.Kind.BULK, by=access.user)
    # All are read first, so that a task which an earlier one of these settles still takes its own answer.
    for turn, reply in [(_Turn.at(task), reply) for task, reply in answers]:
        task = turn.task
        try:
            _answer(action, turn, reply, access, is_final=access.validates and task.state == State.TO_VALIDATE)
        except Refused as refusal:
            said = _("Nothing was recorded, because of task %(task)s. %(reason)s")
            refusal.args = (said % {"task": task.pk, "reason": refusal},)
            raise
    return action


def _once(task: Task, reply: Reply, access: Access, kind: Action.Kind) -> Action:
    access.require(Role.STEWARD, changing=True)
    access.campaign.lock()
    turn = _Turn.at(task)
    own = next((answer for answer in turn.earlier if answer.by_id == access.user.pk), None)
    if own and own.said == replies.stored(reply):
        return own.action
    action = access.campaign.actions.create(kind=kind, by=access.user)
    _answer(action, turn, reply, access, is_final=kind == Action.Kind.VALIDATION)
    return action


@dataclass(frozen=True)
class _Turn:
    """A task as it is under the campaign's lock."""

    task: Task
    earlier: list[Answer]
    """Its standing answers, oldest first."""
    is_skipped: bool

    @classmethod
    def at(cls, seen: Task) -> "_Turn":
        """Read a task with its twins, mostly in one statement. It locks their rows, so that leasing waits."""
        same = Task.objects.select_for_update(no_key=True).filter(left=seen.left_id, right=seen.right_id)
        standing, skips = Answer.objects.filter(is_standing=True), Skip.objects.filter(task=OuterRef("pk"))
        found = same.annotate(is_answered=Exists(standing.filter(task=OuterRef("pk"))), is_skipped=Exists(skips))
        tasks = {one.pk: one for one in found}
        if (task := tasks.pop(seen.pk, None)) is None:
            raise Refused(_("That task no longer exists."))
        task.twins = [twin for twin in tasks.values() if twin.is_pair]
        earlier = list(standing.filter(task=task).select_related("by").order_by("pk")) if task.is_answered else []
        return cls(task, earlier, task.is_skipped)


def _answer(action: Action, turn: _Turn, reply: Reply, access: Access, *, is_final: bool) -> None:
    campaign, task, earlier = access.campaign, turn.task, turn.earlier
    _refuse_out_of_turn(task, earlier, access, is_final=is_final)
    replies.refuse_unseen(reply, task, access)
    first = earlier[0] if earlier and not is_final else None
    if is_final:
        state = State.RESOLVED
    elif first is None and _goes_to_two(task, campaign):
        state = State(task.state)
    elif (
        campaign.needs_validation
        or _holds_pairs_for_two(task, campaign)
        or (first and not _confirms(first, reply, access))
    ):
        state = State.TO_VALIDATE
    else:
        state = State.RESOLVED
    if not (state == State.RESOLVED and task.is_pair and isinstance(reply, PairReply)):
        # Recording a pair's answer checks it anyway.
        replies.check(reply, task)
    was = task.state if task.state != State.RESOLVED else State.NEW
    said = replies.stored(reply)
    answer = task.answers.create(action=action, by=access.user, said=said, state_before=was, blind_to=first)
    resolved = state == State.RESOLVED
    moved = {"state": state, "outcome": Outcome.ANSWERED if resolved else "", "holder": None, "held_until": None}
    # Whoever comes next must be another person.
    Task.objects.filter(pk=task.pk).update(**moved, assignee=task.assignee_id if resolved else None)
    if turn.is_skipped:
        task.skips.all().delete()
    if earlier or not resolved:
        _log_answer(action, task, state, [*earlier, answer])
    if resolved:
        replies.apply(reply, task, action)
        if task.records or task.twins:
            records = task.records or task.ends
            close_tasks(Task.objects.filter(left__in=records, right__in=records))
    if state not in OPEN:
        close_group_tasks([task.group_id])


def _refuse_out_of_turn(task: Task, earlier: list[Answer], access: Access, *, is_final: bool) -> None:
    label = task.is_pair and task.state not in OPEN and decisions.labels_of([task.ends]).get(task.ends)
    if label and (task.state == State.RESOLVED or answers_task(label, task)):
        given = {"steward": label.decision.steward, "answer": label.get_verdict_display()}
        raise Refused(_("%(steward)s has already answered “%(answer)s” for that pair.") % given)
    if task.outcome == Outcome.ANSWERED or (task.state == State.TO_VALIDATE and not is_final):
        if not earlier:
            raise Refused(_("Someone has already answered that task."))
        raise Refused(_("%(steward)s has already answered that task.") % {"steward": earlier[-1].by})
    if any(answer.by == access.user for answer in earlier):
        raise Refused(_("You have already answered that task, and it takes a second person."))
    if is_final and not earlier:
        raise Refused(_("That task has no answer to validate. It may have been undone."))
    if task.assignee_id not in (None, access.user.pk) and not access.validates:
        raise Refused(_("That task has been assigned to %(steward)s.") % {"steward": task.assignee})
    if not is_held_by(task, access.user) and (held := Leases.of(task.campaign_id, access.user).in_the_way_of(task)):
        if held.is_pair == task.is_pair:
            raise Refused(_("That task is open on another screen: another steward has taken it."))
        said = _("Those records are open on another screen: another steward has taken them in task %(task)s.")
        raise Refused(said % {"task": held.pk})


def _goes_to_two(task: Task, campaign: Campaign) -> bool:
    """Whether a task is among the campaign's share that two stewards answer."""
    # The multiples of the golden ratio spread evenly, and nobody can tell from the screen which tasks they pick.
    is_picked = task.pk * 0.6180339887498949 % 1 * 100 < campaign.double_percent
    return is_picked and task.queue in (Queue.REVIEW, Queue.AUDIT) and task.state in OPEN


def _holds_pairs_for_two(group: Task, campaign: Campaign) -> bool:
    """Whether a group holds a pair that needs a second person.

    A group's answer labels its pairs, so it must not be a way round that person.
    """
    if not group.records:
        return False
    pairs = Task.objects.filter(left__in=group.records, right__in=group.records, queue__in=PAIR_QUEUES)
    return any(pair.state == State.TO_VALIDATE or _goes_to_two(pair, campaign) for pair in pairs)


def _confirms(first: Answer, reply: Reply, access: Access) -> bool:
    """Whether a second steward's reply agrees with the first answer, and was given blind.

    A second answer puts the first in the log, where it stays if that is undone. From then on, only someone who had
    already agreed can have been blind.
    """
    if first.task.answers.filter(blind_to=first, is_undone=True).exclude(by=access.user, said=first.said).exists():
        return False
    said = replies.restored(first.said)
    return isinstance(said, PairReply) and isinstance(reply, PairReply) and said.answer == reply.answer


# The log is read by others, so it is not in the steward's language.
@translation.override(None)
def _log_answer(action: Action, task: Task, state: State, answers: list[Answer]) -> None:
    """Log an answer. What a first steward said is left out for as long as a second is to answer blind."""
    said = "; ".join(f"{answer.by}: {replies.restored(answer.said)}" for answer in answers)
    after = "waits for a second steward" if state in OPEN else f"{state.label.lower()} ({said})"
    about = {"left": task.left_id, "right": task.right_id if task.is_pair else None}
    entry = {"what": f"Answered task {task.pk}", "before": task.get_state_display().lower(), "after": after}
    Entry.objects.create(campaign_id=task.campaign_id, by=action.by, event=Event.TASK, **about, **entry)


@transaction.atomic
def skip(task: Task, access: Access) -> None:
    Skip.objects.get_or_create(task=task, user=access.user)
    Task.objects.filter(pk=task.pk, holder=access.user).update(holder=None, held_until=None)


def undo(action: Action, access: Access) -> list[Task]:
    """Undo an action, and return the tasks that are open again. Undoing twice undoes once.

    A user who undoes their own single answer gets the lease on its task back.
    """
    if not action.may_be_undone(access):
        raise PermissionDenied(_("Only whoever did that, or a validator, can undo it."))
    if Batch.objects.filter(action=action, holds=False).exists():
        raise Refused(_("That has not taken effect, so there is nothing to undo."))
    if _is_undone_as_a_batch(action):
        with suppress(_AlreadyUndone):
            write_batch(_Undoing(Action(campaign=access.campaign, kind=Action.Kind.UNDO, by=access.user), action))
        return []
    tasks = _undo_at_once(action, access)
    for task in tasks:
        if task.holder_id == access.user.pk:
            give_way(task, access.user)
    return tasks


def _is_undone_as_a_batch(action: Action) -> bool:
    if Batch.objects.filter(action=action).exists() or action.kind == Action.Kind.IMPORT:
        return True
    made = Decision.made.filter(action=action)
    is_labels_alone = not (action.answers.exists() or made.filter(right=None).exists())
    return is_labels_alone and needs_a_batch(made.count())


class _AlreadyUndone(Exception):
    pass


@dataclass
class _Undoing(Work):
    """The batch that undoes an action that answered no task.

    The tasks that its labels closed open again when the decisions are applied.
    """

    undone: Action

    def plan(self) -> Changes:
        if Action.objects.filter(undoes=self.undone).exists():
            raise _AlreadyUndone
        changes = decisions.reversed_labels(self.undone, self.action)
        decisions.refuse_contradictions(changes)
        return changes

    def revise(self, pairs: set[Ends]) -> Changes:
        return decisions.reversed_labels(self.undone, self.action, pairs)

    def write_beside(self, guard: Guard) -> None:
        write_reversals(self.undone, self.action, guard)

    def finish(self) -> None:
        Action.objects.filter(pk=self.action.pk).update(undoes=self.undone)
        take_back_overrides(self.undone, self.action)
        # An audit sample that came with an import lapses with it, and the step that drew it takes its tasks away.
        for sample in self.undone.samples.all():
            sample.job = start_job(self.action.campaign.serial_queue, ["sample"])
            sample.save(update_fields=["job"])


@transaction.atomic
def _undo_at_once(action: Action, access: Access) -> list[Task]:
    campaign, user = access.campaign, access.user
    campaign.lock()
    if Action.objects.filter(undoes=action).exists():
        return []
    answers = list(action.answers.filter(is_standing=True).select_related("task"))
    for answer in answers:
        if later := answer.task.answers.filter(is_standing=True, pk__gt=answer.pk).first():
            said = _("%(steward)s has answered task %(task)s since, so that can no longer be undone.")
            raise Refused(said % {"steward": later.by, "task": answer.task_id})
    undoing = campaign.actions.create(kind=Action.Kind.UNDO, undoes=action, by=user)
    decisions.take_back(action, undoing)
    take_back_overrides(action, undoing)
    if action.kind == Action.Kind.PATTERN:
        take_back_settlement(action, undoing, access)
    action.answers.update(is_standing=False, is_undone=True)
    for task, state in ((answer.task, answer.state_before) for answer in answers):
        if task.state != State.RESOLVED:
            log(campaign.pk, user, Event.TASK, f"Undid the answer to task {task.pk}", before=task.state, after=state)
        Task.objects.filter(pk=task.pk).update(state=state, outcome="")
        records = task.records or task.ends
        close_tasks(Task.objects.filter(left__in=records, right__in=records))
    close_group_tasks([answer.task.group_id for answer in answers])
    tasks = campaign.tasks.filter(pk__in=[answer.task_id for answer in answers]).exclude(state=State.RESOLVED)
    if len(answers) == 1 and action.by_id == user.pk:
        campaign.tasks.filter(holder=user).update(holder=None, held_until=None)
        for task in tasks:
            hold(task, user, timezone.now() + timedelta(minutes=campaign.lease_minutes))
    return list(tasks)
