"""The operations on precision and recall, and on the audit sample that they are estimated from."""

from typing import Self

from ninja import Router, Status
from pydantic import BaseModel, Field

from matching.evaluation import DEFAULT_SIZE, LAST_SEED, MOST_DRAWS, Interval, Judged
from stewardship.accounts.access import Request
from stewardship.api.access import allowed, published
from stewardship.api.schemas import Sent
from stewardship.campaigns.models import Role
from stewardship.jobs.models import State
from stewardship.quality import models
from stewardship.quality.report import DrawnSample, report
from stewardship.quality.samples import draw_audit
from stewardship.quality.settled import settled_by_patterns

router = Router(tags=["Quality"])


class AtThreshold(BaseModel):
    threshold: float
    tp: int
    fp: int
    fn: int
    precision: float | None = Field(description="A plain count over the labelled pairs. It does not describe the run.")
    recall: float | None = Field(description="A plain count too. It can be far from the run's recall.")
    estimated_precision: Interval | None = Field(description="For the whole run, with a 95% interval.")
    estimated_recall: Interval | None = Field(
        description="Null until a sample supports it. Among compared pairs while `missed_by_blocking` is null."
    )

    @classmethod
    def of(cls, row: Judged) -> Self:
        return cls.model_validate(row, from_attributes=True)


class NewSample(Sent):
    size: int = Field(DEFAULT_SIZE, ge=1, le=MOST_DRAWS)
    seed: int | None = Field(None, ge=0, le=LAST_SEED)
    afresh: bool = Field(False, description="Otherwise the sample in force changes size, and keeps its answers.")


class Sample(BaseModel):
    size: int
    seed: int
    state: State = Field(description="Of drawing it.")
    error: str
    drawn: int
    answered: int

    @classmethod
    def of(cls, sample: models.Sample, drawing: DrawnSample | None = None) -> Self:
        counts = {name: drawing.counts[name] if drawing else 0 for name in ("drawn", "answered")}
        design, job = sample.design, sample.job
        return cls(size=design.size, seed=design.seed, state=State(job.state), error=job.error, **counts)


class SettledPairs(BaseModel):
    verdict: str
    pairs: int
    answered: int = Field(description="By a steward, since they were settled.")
    wrong: int = Field(description="Of those.")
    measured: int = Field(description="The pairs of the settlements that have been audited.")
    right: Interval | None = Field(description="The share of `measured`, with a 95% interval. Null until an audit.")


class Quality(BaseModel):
    run: int
    precision: Interval | None = Field(
        description="The run's, at the merge threshold, from the audit sample. Null until a sample supports it."
    )
    recall: Interval | None = Field(description="Likewise. Among compared pairs while `missed_by_blocking` is null.")
    current: AtThreshold = Field(description="At the merge threshold.")
    thresholds: list[AtThreshold]
    uncompared_matches: int = Field(description="Labelled matches that blocking never compared. Each is a miss.")
    missed_by_blocking: Interval | None = Field(description="The estimated number of matches that were never compared.")
    sample: Sample | None
    settled: list[SettledPairs] = Field(description="By patterns. The other figures judge scores, and leave them out.")


@router.get("/campaigns/{int:campaign_id}/quality", response=Quality)
def get_quality(request: Request, campaign_id: int) -> Quality:
    publication, _ = published(allowed(request, campaign_id).campaign)
    found = report(publication)
    return Quality(
        run=found.run.number,
        precision=found.current.estimated_precision,
        recall=found.current.estimated_recall,
        current=AtThreshold.of(found.current),
        thresholds=list(map(AtThreshold.of, found.rows)),
        uncompared_matches=found.uncompared,
        missed_by_blocking=found.missed_by_blocking,
        sample=Sample.of(found.sample, found.drawing) if found.sample else None,
        settled=[SettledPairs.model_validate(one, from_attributes=True) for one in settled_by_patterns(publication)],
    )


@router.post("/campaigns/{int:campaign_id}/samples", response={202: Sample})
def draw_sample(request: Request, campaign_id: int, sent: NewSample) -> object:
    """Have a worker draw an audit sample. Its pairs become tasks in the queue `audit`."""
    access = allowed(request, campaign_id, Role.OWNER)
    return Status(202, Sample.of(draw_audit(access, sent.size, afresh=sent.afresh, seed=sent.seed)))
