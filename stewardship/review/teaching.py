"""Active learning: refit the learned rule as answers come, choose the next questions, and adopt the model."""

from collections.abc import Iterable
from functools import lru_cache

import polars as pl
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet

from matching import pipeline
from matching.cluster import UNSURE
from matching.core import InputError
from matching.io import Records
from matching.learning import Taught, teach
from matching.rules import dump_rules
from stewardship.accounts.models import User
from stewardship.campaigns.changes import add_version
from stewardship.campaigns.models import Campaign, RuleSetVersion
from stewardship.jobs.attempts import Attempt
from stewardship.jobs.broker import DECISIONS, send
from stewardship.jobs.models import State
from stewardship.jobs.scheduler import queue_locked, start_job
from stewardship.labels.frames import binding_on, label_frame, last_decision
from stewardship.labels.models import Decision
from stewardship.review import forecasts
from stewardship.review.models import OPEN, PAIR_QUEUES, Queue, Task, Teaching
from stewardship.review.models import State as TaskState
from stewardship.review.pair_tasks import replace_questions
from stewardship.review.rounds import BATCH
from stewardship.runs.files import RunFiles
from stewardship.runs.models import Publication, Run
from stewardship.runs.pairs import by_records, by_rows
from stewardship.storage.rows import read_rows

REFIT = "stewardship.refit"
_FEATURES = "lessons"
"""The name of the run's file that holds the feature matrix."""
_OUTDATED = "An earlier release fitted the learned rule. Match again: that run learns from every answer."
QUESTIONS = 20
"""How many questions a refit chooses: a batch, and enough beyond it that nobody waits for the next refit."""


def start_teaching(run: Run) -> None:
    """Have a worker prepare a run for active learning. Starting again does nothing, unless the first try failed."""
    with queue_locked(run.campaign.serial_queue):
        if not Teaching.objects.filter(run=run).exclude(job__state=State.FAILED).exists():
            Teaching.objects.update_or_create(
                run=run, defaults={"job": start_job(run.campaign.serial_queue, ["measure"])}
            )


def store_feature_matrix(attempt: Attempt) -> None:
    """Store the feature matrix of the run's candidate pairs, and fit for the first time."""
    run = Teaching.objects.get(job=attempt.step.job).run
    if Publication.of(run.campaign).run != run:
        raise InputError("A newer run has been published.")
    if run.is_model_outdated:
        raise InputError(_OUTDATED)
    files = RunFiles(run)
    prepared = files.prepared()
    features = pipeline.feature_matrix(
        prepared, files.candidates(), by_rows(label_frame(run.campaign), prepared.records)
    )
    assert features is not None
    files.work.write(_FEATURES, features)
    refit(run.campaign)


def refit(campaign: Campaign) -> bool:
    """Refit the model, if the published run is being taught and has new answers or skips. Returns whether it did."""
    teaching = _behind().filter(run__campaign=campaign).select_related("run").first()
    if teaching is None or teaching.run.is_model_outdated or not RunFiles(teaching.run).work.holds(_FEATURES):
        return False
    decided = last_decision(campaign)
    features, records = _features_and_records(teaching.run, teaching.job.created_at)
    taught = teach(features, teaching.run.rules, binding_on(records, _with_those_passed(campaign)), QUESTIONS)
    return _store(teaching, taught, records, decided, forecasts.after_teaching(teaching.run, features, taught.rules))


def request_refit(campaign_id: int) -> None:
    if _behind().filter(run__campaign=campaign_id).exists():
        send(REFIT, campaign_id, DECISIONS)


def start_another_round(teaching: Teaching) -> None:
    """Begin a round. Answers that wait for a validator have led to no refit, so one has to choose new questions."""
    campaign, again = teaching.run.campaign, Teaching.objects.filter(pk=teaching.pk)
    again.update(round_start=teaching.answered())
    if campaign.tasks.filter(queue=Queue.TEACHING, state=TaskState.TO_VALIDATE).exists():
        again.update(last_decision=None)
        request_refit(campaign.pk)


def campaigns_behind() -> Iterable[int]:
    """The ids of the campaigns whose model is due for a refit."""
    return _behind().filter(job__state=State.DONE).values_list("run__campaign", flat=True)


@transaction.atomic
def adopt(teaching: Teaching, user: User) -> RuleSetVersion:
    """Save the refitted model in a new version of the latest rules, so that edits made since the run are kept."""
    if teaching.run.is_model_outdated:
        raise InputError(_OUTDATED)
    campaign, taught = teaching.run.campaign, teaching.rules.learned_rule
    campaign.lock()
    latest = campaign.latest_rule_set()
    assert latest and taught and taught.model
    rules = latest.rules.with_model(taught.model)
    if rules.learned_rule is None or rules.needs_fitting:
        raise InputError(
            "The learned rule has been changed since this run. Run the new rules: they learn from every answer."
        )
    return add_version(campaign, rules, user, f"Adopted the model taught by {taught.model.labels:,} answers")


def _behind() -> QuerySet[Teaching]:
    later = Decision.objects.filter(campaign=OuterRef("run__campaign"), pk__gt=OuterRef("last_decision"))
    questions = Task.objects.filter(campaign=OuterRef("run__campaign"), queue=Queue.TEACHING, state__in=OPEN)
    skipped = questions.filter(skips__isnull=False, holder=None)
    return Teaching.objects.filter(
        Q(last_decision=None) | Exists(later) | Exists(skipped), run__campaign__publication__run=F("run")
    )


def _with_those_passed(campaign: Campaign) -> pl.DataFrame:
    """The labels, with skipped questions and the pairs that wait for a validator as unsure ones.

    Those teach nothing, and make room for other questions.
    """
    skipped = campaign.tasks.filter(queue=Queue.TEACHING, skips__isnull=False)
    pending = campaign.tasks.filter(queue__in=PAIR_QUEUES, state=TaskState.TO_VALIDATE)
    passed = pl.concat(read_rows(tasks, left=pl.Int64, right=pl.Int64) for tasks in (skipped, pending))
    passed = passed.with_columns(label=pl.lit(UNSURE), origin=pl.lit("teaching"))
    return pl.concat([label_frame(campaign), passed], how="diagonal").unique(["left", "right"], keep="first")


@lru_cache(maxsize=2)
def _features_and_records(run: Run, started: object) -> tuple[pl.DataFrame, Records]:
    """A run's feature matrix and record ids. `started` only serves as part of the cache's key."""
    work = RunFiles(run).work
    return work.read(_FEATURES), Records(work.read("ids"), pl.DataFrame())


def _rest_of_batch(teaching: Teaching) -> pl.DataFrame:
    """The open questions of the batch that has been begun. They were chosen to go together, so they keep their turn."""
    waiting = teaching.run.campaign.tasks.filter(queue=Queue.TEACHING, state__in=OPEN, skips=None)
    return read_rows(waiting.order_by("-rank", "pk")[: -teaching.answered() % BATCH], left=pl.Int64, right=pl.Int64)


def _store(teaching: Teaching, taught: Taught, records: Records, decided: int, waiting: int) -> bool:
    questions, rule = by_records(taught.questions, records), taught.rules.learned_rule
    assert rule and rule.model
    with transaction.atomic():
        publication = Publication.locked(teaching.run.campaign)
        teaching.refresh_from_db()
        overtaken = teaching.last_decision is not None and teaching.last_decision > decided
        if overtaken or publication.run_id != teaching.run_id or publication.is_being_replaced:
            return False
        publication.campaign.lock()
        replace_questions(publication.campaign, pl.concat([_rest_of_batch(teaching), questions]))
        earlier = [point for point in teaching.history if point[0] < rule.model.labels]
        teaching.history = [*earlier, [rule.model.labels, waiting]]
        teaching.last_decision, teaching.yaml = decided, dump_rules(taught.rules)
        teaching.is_settled, teaching.doubted = taught.is_settled, by_records(taught.doubted, records).rows()
        teaching.save(update_fields=["history", "last_decision", "yaml", "is_settled", "doubted"])
    return True
