"""Advice on reaching a wanted precision: the threshold that gives it, or the labels needed to show it."""

from dataclasses import dataclass

import numpy as np
from django.db import transaction

from matching.core import InputError
from matching.evaluation import (
    Audit,
    Design,
    Estimate,
    LabelsNeeded,
    ProvenThreshold,
    faultless_labels_needed,
    labels_needed,
    lowest_threshold,
    proof_draws,
)
from matching.model import FULL, points
from matching.rules import plain_rules
from stewardship.accounts.models import User
from stewardship.campaigns.models import Campaign
from stewardship.quality.report import DrawnSample, Quality
from stewardship.review.forecasts import at_thresholds
from stewardship.rules.drafts import Editing, save_draft


@dataclass(frozen=True)
class Advice:
    """The advice for one precision: a threshold is `shown`, or more labels are `needed`, or it is out of reach."""

    precision: float
    clean_labels: int
    shown: ProvenThreshold | None = None
    estimate: Estimate | None = None
    """Precision and recall at that threshold."""
    queue: int | None = None
    """How many pairs would then wait for review. None if the run is too large to tell at once."""
    is_in_use: bool = False
    needed: LabelsNeeded | None = None
    takes_new_draws: bool = False
    """Whether the labels that are needed are more than the sample's unanswered pairs."""


def advise(quality: Quality, precision: float) -> Advice:
    clean, drawing = faultless_labels_needed(precision), quality.drawing
    if drawing is None:
        return Advice(precision, clean)
    given = drawing.sizes, drawing.draws, drawing.sample.design, precision
    if (shown := lowest_threshold(*given)) is None:
        needed = labels_needed(*given)
        return Advice(precision, clean, needed=needed, takes_new_draws=bool(needed and _lacks(drawing, needed.design)))
    estimate = Audit.of(drawing.sizes, drawing.draws, [shown.threshold]).estimates(quality.uncompared)[0]
    thresholds = quality.run.rules.with_threshold(shown.threshold / FULL).thresholds
    is_in_use = shown.threshold == points(quality.current.threshold)
    return Advice(precision, clean, shown, estimate, at_thresholds(quality.run, thresholds), is_in_use)


def _lacks(drawing: DrawnSample, wanted: Design) -> bool:
    """Whether the wanted design needs more draws than the sample has, in any stratum."""
    strata = [one for one in drawing.strata if one.lowest is not None and one.lowest >= wanted.proof_from]
    draws = proof_draws(wanted.proof, np.array([one.pairs for one in strata], float))
    return bool((draws > [one.drawn for one in strata]).any())


@transaction.atomic
def draft_threshold(campaign: Campaign, threshold: int, user: User) -> None:
    """Give the rules that are being edited this merge threshold, in points. Other edits in the draft are kept."""
    campaign.lock()
    editing = Editing.of(campaign)
    if editing.rules is None:
        raise InputError("The draft rules have faults. Correct or discard them, and then set the threshold.")
    thresholds = plain_rules(editing.rules.with_threshold(threshold / FULL)).get("thresholds", {})
    save_draft(editing, editing.data | {"thresholds": thresholds}, user)
