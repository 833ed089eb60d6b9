"""The operations of review by pattern. An `action_id` among their answers undoes a settlement."""

from datetime import datetime
from typing import Literal, Self

from django.shortcuts import get_object_or_404
from ninja import Router, Status
from pydantic import BaseModel, Field

from matching.patterns import Step
from stewardship.accounts.access import Request
from stewardship.api.access import allowed, published
from stewardship.api.schemas import Sent
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Role
from stewardship.labels import models
from stewardship.patterns import audits, draws, grouping, settling
from stewardship.patterns.board import Board, Row
from stewardship.runs.models import Publication

router = Router(tags=["Patterns"])
_CAMPAIGN = "/campaigns/{int:campaign_id}"


class Pattern(BaseModel):
    id: int
    name: str
    waiting: int
    verdict: str = Field(description="What most of its drawn pairs were answered: `match` or `distinct`.")
    counted: int = Field(description="The draws that the bound reads.")
    agreeing: int
    rest: int = Field(description="The pairs that settling would settle.")
    most_mistakes: int = Field(description="Among the rest, with 95% confidence, whenever the answering stops.")
    expected_mistakes: float
    is_ready: bool = Field(description="Whether settling is advised.")
    is_mixed: bool
    answers_needed: int | None = Field(description="The fewest that could make it ready. Null if they hardly can.")

    @classmethod
    def of(cls, row: Row) -> Self:
        standing, evidence = row.standing, row.standing.evidence
        shown = ("verdict", "counted", "agreeing", "rest", "most_mistakes", "expected_mistakes")
        return cls(
            id=row.pattern.pk,
            name=row.name,
            waiting=standing.waiting,
            is_ready=standing.is_ready,
            is_mixed=standing.is_mixed,
            answers_needed=standing.needed,
            **{name: getattr(evidence, name) for name in shown},
        )


class Patterns(BaseModel):
    items: list[Pattern] = Field(description="The largest first.")
    next_step: Step
    next_pattern_id: int | None

    @classmethod
    def of(cls, board: Board) -> Self:
        advised = board.advised.pattern.pk if board.advised else None
        return cls(items=list(map(Pattern.of, board.rows)), next_step=board.advice.step, next_pattern_id=advised)


class Drawing(Sent):
    count: int | None = Field(None, ge=1, le=draws.MOST_DRAWN, description="Left out, as many as are advised.")


class DrawnTasks(BaseModel):
    task_ids: list[int]


class Settling(Sent):
    verdict: Literal["match", "distinct"]
    most_mistakes: int = Field(ge=0, description="The bound that you accept. A worse one is refused.")


class Settlement(BaseModel):
    id: int
    action_id: int
    name: str
    verdict: str
    pairs: int
    most_mistakes: int
    expected_mistakes: float
    by: str
    at: datetime
    may_be_kept: bool
    kept_as: list[str] = Field(description="The names that it was given among the rule set's `patterns`.")
    audited: int
    audited_wrong: int
    overruled: int = Field(description="Its pairs that a steward has since answered otherwise.")

    @classmethod
    def of(cls, one: models.Settlement) -> Self:
        assert one.action
        publication = Publication.of(one.campaign)
        return cls(
            id=one.pk,
            action_id=one.action.pk,
            name=one.name,
            verdict=one.verdict,
            pairs=one.count,
            most_mistakes=one.evidence["most_mistakes"],
            expected_mistakes=one.evidence["expected_mistakes"],
            by=one.action.by.username,
            at=one.action.at,
            may_be_kept=bool(one.conditions),
            kept_as=one.kept_as,
            **vars(audits.Checked.of(one, publication)),
        )


class Settlements(BaseModel):
    items: list[Settlement]


@router.get(f"{_CAMPAIGN}/patterns", response=Patterns)
def list_patterns(request: Request, campaign_id: int) -> Patterns:
    """The review queue by pattern, with what the answers prove of each and the step that gains most."""
    return Patterns.of(_board(allowed(request, campaign_id)))


@router.post(f"{_CAMPAIGN}/patterns/regroup", response=Patterns)
def regroup_patterns(request: Request, campaign_id: int) -> Patterns:
    """Group the queue afresh by the answers so far. The patterns get new ids, and their samples start again."""
    access = allowed(request, campaign_id, Role.STEWARD)
    grouping.regroup(_board(access), access)
    return Patterns.of(_board(access))


@router.post(f"{_CAMPAIGN}/patterns/{{int:pattern_id}}/draw", response=DrawnTasks)
def draw_from_pattern(request: Request, campaign_id: int, pattern_id: int, sent: Drawing) -> DrawnTasks:
    """Draw pairs at random, to be answered as any task. Those that wait for you already count."""
    access = allowed(request, campaign_id, Role.STEWARD)
    return DrawnTasks(task_ids=draws.draw(_row(access, pattern_id), access, sent.count))


@router.post(f"{_CAMPAIGN}/patterns/{{int:pattern_id}}/split", response=Patterns)
def split_pattern(request: Request, campaign_id: int, pattern_id: int) -> Patterns:
    """Split a pattern in two, by whatever best separates its answers."""
    access = allowed(request, campaign_id, Role.STEWARD)
    grouping.split(_row(access, pattern_id), access)
    return Patterns.of(_board(access))


@router.post(f"{_CAMPAIGN}/patterns/{{int:pattern_id}}/settle", response={201: Settlement})
def settle_pattern(request: Request, campaign_id: int, pattern_id: int, sent: Settling) -> object:
    """Settle the pattern's undrawn pairs. They get no labels."""
    access = allowed(request, campaign_id, Role.VALIDATOR)
    return Status(201, Settlement.of(settling.settle(_row(access, pattern_id), access, **dict(sent))))


@router.get(f"{_CAMPAIGN}/settlements", response=Settlements)
def list_settlements(request: Request, campaign_id: int) -> Settlements:
    """The settlements that have not been undone, the latest first."""
    found = allowed(request, campaign_id).campaign.settlements.holding().select_related("action__by")
    return Settlements(items=list(map(Settlement.of, found.order_by("-pk"))))


@router.post(f"{_CAMPAIGN}/settlements/{{int:settlement_id}}/keep", response=Settlement)
def keep_settlement(request: Request, campaign_id: int, settlement_id: int) -> Settlement:
    """Save a version of the rules in which its pattern settles future pairs too."""
    access = allowed(request, campaign_id, Role.OWNER)
    settling.keep(settlement := get_object_or_404(access.campaign.settlements, pk=settlement_id), access)
    return Settlement.of(settlement)


@router.post(f"{_CAMPAIGN}/settlements/{{int:settlement_id}}/audit", response=DrawnTasks)
def audit_settlement(request: Request, campaign_id: int, settlement_id: int) -> DrawnTasks:
    """Put 20 of its pairs, drawn at random, in the queue `audit`, and 20 later ones if its pattern is kept."""
    access = allowed(request, campaign_id, Role.VALIDATOR)
    settlement = get_object_or_404(access.campaign.settlements, pk=settlement_id)
    return DrawnTasks(task_ids=audits.audit(settlement, access))


def _board(access: Access) -> Board:
    return Board(published(access.campaign)[0])


def _row(access: Access, pattern_id: int) -> Row:
    pattern = get_object_or_404(access.campaign.patterns.select_related("lot"), pk=pattern_id)
    return Row(_board(access), pattern)
