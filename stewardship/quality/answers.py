"""The answers to a sample's draws, the labels that a model may have been fitted on, and a run's evaluation."""

from datetime import datetime

import polars as pl
from django.db.models import Q, QuerySet, Subquery
from django.utils import timezone

from matching.evaluation import Evaluation, judge_run, was_taught
from stewardship.labels.models import IS_ANSWERED, IS_FRESH_ANSWER, Action, Label, Origin, Verdict
from stewardship.quality.models import Draw, Sample
from stewardship.runs.files import RunFiles
from stewardship.runs.models import SAME_PAIR, Run
from stewardship.runs.pairs import by_rows
from stewardship.storage.rows import read_rows


def taught_until(run: Run) -> datetime | None:
    """When the run's model was first stored. None if it was fitted on no labels."""
    rule = run.rules.learned_rule
    if not (was_taught(run.rules) and rule and rule.model):
        return None
    # The numbers end in a checksum, so their last lines tell one model from another.
    holds = Q(*(("yaml__contains", line) for line in rule.model.numbers.split()[-2:]))
    first = run.campaign.rule_sets.filter(holds).order_by("number").values_list("created_at", flat=True).first()
    return first or timezone.now()


def taught(labels: QuerySet[Label], until: datetime | None) -> QuerySet[Label]:
    """The labels that a model stored at this time may have been fitted on.

    An answer that was imported, or that corrects another, counts whatever its time, as it may be older than it looks.
    """
    if until is None:
        return labels.none()
    imported = Q(decision__action__kind=Action.Kind.IMPORT)
    early = Q(decision__at__lte=until) | imported | Q(decision__supersedes__isnull=False)
    return labels.filter(early).exclude(decision__origin=Origin.AUDIT).exclude(verdict=Verdict.UNSURE)


def answered_draws(sample: Sample) -> pl.DataFrame:
    """The sample's draws, with stratum, place, score, label, taught and stale. A stale label is left null."""
    label = Label.objects.filter(IS_ANSWERED, **SAME_PAIR)
    draws = sample.current_draws().annotate(
        label=Subquery(label.values("verdict")),
        stale=Subquery(label.values("is_stale")),
        taught=Subquery(taught(label, sample.taught_until).values("pk")),
    )
    columns = {"stratum": pl.Int64, "place": pl.Int64, "score": pl.Int16}
    return read_rows(draws, **columns, label=pl.String, stale=pl.Boolean, taught=pl.Int64).with_columns(
        label=pl.when(~pl.col("stale")).then("label"), taught=pl.col("taught").is_not_null()
    )


def stratum_sizes(sample: Sample) -> pl.DataFrame:
    return pl.DataFrame(sample.sizes, {"stratum": pl.Int64, "score": pl.Int16, "pairs": pl.Int64}, orient="row")


def evaluate_run(run: Run) -> Evaluation:
    """Evaluate any run, published or not, by the campaign's labels and the sample in force.

    It reads the run's files, so it is work for a worker. `current` has the figures at the run's merge threshold.
    """
    files, sample = RunFiles(run), Sample.in_force(run.campaign)
    prepared, fresh = files.prepared(), run.campaign.labels.filter(IS_FRESH_ANSWER)
    fitted_on = read_rows(taught(fresh, taught_until(run)), id=pl.Int64)["id"].implode()
    drawn = fresh.annotate(chance=Subquery(Draw.objects.filter(**SAME_PAIR).values("chance")))
    labels = read_rows(drawn, id=pl.Int64, left=pl.Int64, right=pl.Int64, verdict=pl.String, chance=pl.Float64).select(
        "left",
        "right",
        label="verdict",
        # The engine knows a label that no model has seen as an audit label.
        origin=pl.when(pl.col("id").is_in(fitted_on)).then(pl.lit(Origin.TEACHING.value)).otherwise(pl.lit("audit")),
        chance="chance",
    )
    design = sample.design if sample else None
    return judge_run(prepared, files.candidates(), files.scores(), by_rows(labels, prepared.records), design)
