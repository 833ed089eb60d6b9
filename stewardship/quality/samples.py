"""Draw a campaign's audit sample, and draw it again from each new run."""

from dataclasses import replace
from typing import Any

import polars as pl
from django.db import transaction
from django.db.models import Exists, F, Q, QuerySet

from matching.core import InputError
from matching.evaluation import DEFAULT_SIZE, LAST_SEED, Design, draw_sample
from matching.model import points
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Campaign, Role
from stewardship.jobs.attempts import Attempt
from stewardship.jobs.scheduler import queue_locked, start_job
from stewardship.labels.models import Action, Origin
from stewardship.quality.answers import taught_until
from stewardship.quality.models import Draw, Sample
from stewardship.review.models import OPEN, Outcome, Queue, State, Task
from stewardship.review.pair_tasks import ask
from stewardship.runs.files import RunFiles
from stewardship.runs.models import SAME_PAIR, Publication, Run
from stewardship.storage.rows import change_in_batches, delete_rows, short_transaction, write_batches

STEP = "sample"
_WITHDRAWN = {"state": State.RESOLVED, "outcome": Outcome.WITHDRAWN, "holder": None, "held_until": None}
_COST_OF_A_DRAW = 3
"""A draw's cost in rows, since the ORM writes a row in the time that plain SQL writes three."""


def start_sample(campaign: Campaign, design: Design, user: User, imported_by: Action | None = None) -> Sample:
    """Put a sample in force, and have a worker draw it. Asking twice draws once."""
    with queue_locked(campaign.serial_queue):
        held = Sample.in_force(campaign)
        if held and held.design == design and not held.job.error:
            return held
        log(campaign.pk, user, Event.SAMPLE, "Drew an audit sample", before=held.design if held else "", after=design)
        job = start_job(campaign.serial_queue, [STEP])
        return campaign.samples.create(description=str(design), drawn_by=user, job=job, action=imported_by)


def draw_audit(access: Access, size: int = DEFAULT_SIZE, *, afresh: bool = False, seed: int | None = None) -> Sample:
    """Start an audit sample of this size. Its pairs become tasks once `Sample.job` has drawn them."""
    access.require(Role.OWNER, changing=True)
    return start_sample(access.campaign, _design(access.campaign, size, afresh=afresh, seed=seed), access.user)


def carry_over(run: Run) -> None:
    """Have a worker draw the sample in force again, from a run that has been published."""
    with queue_locked(run.campaign.serial_queue):
        if (sample := Sample.in_force(run.campaign)) and sample.run_id != run.pk:
            sample.job = start_job(run.campaign.serial_queue, [STEP])
            sample.save(update_fields=["job"])


def draw_pairs(attempt: Attempt) -> None:
    """Draw the sample in force from the published run, and make tasks of its pairs.

    The step takes its turn among the campaign's runs, so the published run stays the same throughout.
    """
    sample = Sample.objects.filter(job=attempt.step.job).select_related("campaign").first()
    if sample and Action.objects.filter(undoes__samples=sample).exists():
        _withdraw(sample, attempt)
    if sample is None or sample != Sample.in_force(sample.campaign) or not (run := Publication.of(sample.campaign).run):
        return
    files = RunFiles(run)
    prepared = files.prepared()
    drawn = draw_sample(prepared, files.candidates(), files.scores(), sample.design)
    one, other = (prepared.records.ids["record"].gather(drawn.pairs[side]) for side in ("left", "right"))
    pairs = drawn.pairs.with_columns(left=pl.min_horizontal(one, other), right=pl.max_horizontal(one, other))
    rows = pairs.rename({"left": "left_id", "right": "right_id"}).with_row_index("turn").to_dicts()
    attempt.report(0.8)
    _store(sample, run, rows, attempt)
    with transaction.atomic():
        attempt.guard()
        sample.run, sample.sizes, sample.taught_until = run, drawn.sizes.rows(), taught_until(run)
        sample.save(update_fields=["run", "sizes", "taught_until"])
    ask(sample.campaign, pairs.select("left", "right", "score"), Origin.AUDIT)
    _rank_tasks(sample, attempt)


def _design(campaign: Campaign, size: int, *, afresh: bool, seed: int | None) -> Design:
    """The design of the sample in force at another size, which keeps its answers, or `afresh` an independent one."""
    run, held = Publication.of(campaign).run, Sample.in_force(campaign)
    if run is None:
        raise InputError("A sample is drawn from a run's pairs, and there is no run yet.")
    if held and (seed == held.design.seed or (seed is None and not afresh)):
        return replace(held.design, size=size)
    if held and not afresh and not held.job.error:
        raise InputError("Another seed gives another sample. Draw a new one, or leave the seed out to keep this one.")
    following = held.design.seed % LAST_SEED + 1 if held else 1
    return Design(following if seed is None else seed, size, points(run.rules.thresholds.merge), wider=True)


def _store(sample: Sample, run: Run, rows: list[dict[str, Any]], attempt: Attempt) -> None:
    """Write the draws in batches. The sample has no run meanwhile, so that nobody reads half of them."""
    with transaction.atomic():
        attempt.guard()
        sample.is_carried_over |= sample.run_id not in (None, run.pk)
        sample.run = None
        sample.save(update_fields=["is_carried_over", "run"])
    for some in write_batches(rows, _COST_OF_A_DRAW):
        draws = [Draw(campaign=sample.campaign, design=sample.description, run=run, **row) for row in some]
        with short_transaction(attempt.guard):
            Draw.stored.bulk_create(
                draws,
                update_conflicts=True,
                unique_fields=["left", "right"],
                update_fields=["design", "run", "score", "stratum", "place", "turn", "chance", "action"],
            )


def _withdraw(lapsed: Sample, attempt: Attempt) -> None:
    """Take away a sample's questions and draws, but for those of a sample that an owner has drawn since."""
    campaign, held = lapsed.campaign, Sample.in_force(lapsed.campaign)
    kept = held.current_draws() if held else Draw.objects.none()

    def withdraw(tasks: QuerySet[Task]) -> None:
        campaign.lock()
        tasks.update(**_WITHDRAWN)

    # A task that a label closed would otherwise open again, as that label is gone.
    asked = _tasks_of_samples(campaign).filter(Q(state__in=OPEN) | Q(outcome=Outcome.SETTLED))
    change_in_batches(asked.filter(~Exists(kept.filter(**SAME_PAIR))), withdraw, attempt.guard)
    if not (held and held.description == lapsed.description):
        delete_rows(campaign.draws.filter(design=lapsed.description).exclude(run=None), attempt.guard)


def _rank_tasks(sample: Sample, attempt: Attempt) -> None:
    """Rank the audit tasks in the order of the draw, and withdraw those that are not drawn.

    Answered in that order, a sample gives unbiased estimates even before it is complete.
    """
    drawn = sample.current_draws().filter(**SAME_PAIR)

    def rank(tasks: QuerySet[Task]) -> None:
        sample.campaign.lock()
        tasks.filter(~Exists(drawn)).update(**_WITHDRAWN)
        tasks.update(rank=drawn.values(rank=-F("turn")))

    change_in_batches(_tasks_of_samples(sample.campaign).filter(state__in=OPEN), rank, attempt.guard)


def _tasks_of_samples(campaign: Campaign) -> QuerySet[Task]:
    """The audit tasks without those that audit a settlement, which no sample has drawn."""
    return campaign.tasks.filter(Exists(Draw.stored.filter(**SAME_PAIR)), queue=Queue.AUDIT)
