"""Teaching as people meet it: rounds of twenty questions, of which the first is a new campaign's next step."""

from dataclasses import dataclass
from functools import cached_property

from stewardship.campaigns.access import Access
from stewardship.labels.implications import LABEL_DETAILS
from stewardship.labels.models import Label
from stewardship.review.models import OPEN, Answer, Queue, State, Teaching
from stewardship.runs.models import Run

ROUND, BATCH = 20, 5
"""The questions of a round, and how many of them are chosen together."""


@dataclass(frozen=True)
class Round:
    """How far the present round has got, as one person sees it."""

    teaching: Teaching
    access: Access
    size = ROUND

    @classmethod
    def of(cls, run: Run | None, access: Access) -> "Round | None":
        """None until the run's first questions are ready."""
        if run is None or run.learned_from is None:
            return None
        teaching = Teaching.objects.filter(run=run).exclude(yaml="").select_related("job").first()
        return cls(teaching, access) if teaching else None

    @cached_property
    def answered(self) -> int:
        return max(self.teaching.answered() - self.teaching.round_start, 0)

    @cached_property
    def is_learning(self) -> bool:
        """Whether the model has yet to learn from this person's latest answer, or to choose a round's questions."""
        if self.teaching.last_decision is None:
            return True
        later = self.access.campaign.decisions.filter(pk__gt=self.teaching.last_decision)
        return later.filter(action__by=self.access.user).exists()

    @cached_property
    def has_questions(self) -> bool:
        return self.access.campaign.tasks.filter(queue=Queue.TEACHING, state__in=OPEN).exists()

    @cached_property
    def to_validate(self) -> int:
        """How many answers wait for a validator, and teach nothing until then."""
        return self.access.campaign.tasks.filter(queue=Queue.TEACHING, state=State.TO_VALIDATE).count()

    @property
    def is_over(self) -> bool:
        """It ends early once more answers would gain little, which no model can tell before it has had a batch."""
        if self.answered >= (BATCH if self.teaching.is_settled else ROUND):
            return True
        return not (self.has_questions or self.is_learning)

    @cached_property
    def doubted(self) -> list[Label]:
        """The labels that the model most doubts, the most doubted first."""
        labels = self.access.campaign.labels.select_related(*LABEL_DETAILS)
        found = (labels.filter(left=left, right=right).first() for left, right in self.teaching.doubted)
        return [label for label in found if label]

    @property
    def may_validate(self) -> bool:
        """Whether this person can confirm any of the answers that wait, which takes someone who did not give it."""
        pending = self.access.campaign.tasks.filter(queue=Queue.TEACHING, state=State.TO_VALIDATE)
        theirs = Answer.objects.filter(task__in=pending, by=self.access.user, is_standing=True)
        return self.access.validates and pending.exclude(pk__in=theirs.values("task")).exists()

    @property
    def may_adopt(self) -> bool:
        return self.access.manages and self.teaching.has_learned

    @property
    def adopts_itself(self) -> bool:
        """Whether an owner who has just finished it goes straight on to match again, as nothing needs a second look."""
        is_unfinished = self.is_learning or self.doubted or self.to_validate
        return self.may_adopt and self.teaching.run.learned_from == 0 and not is_unfinished


def is_next_step(run: Run | None, access: Access) -> bool:
    """Whether the first round is what this person should do next. Answering in review instead skips it."""
    if not (run and access.decides and run.learned_from == 0 and run.summary["candidate_pairs"]):
        return False
    if Answer.objects.filter(action__campaign=access.campaign, task__queue=Queue.REVIEW).exists():
        return False
    going = Round.of(run, access)
    return going is None or not going.is_over or going.may_adopt
