"""Choose blocking rules under a budget of pairs, by the likely matches that each adds for its cost."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from matching.blocking import BlockingRule, KeyPart, first_alike
from matching.compare import Comparison
from matching.core import Flags, Floats, Ints, threaded
from matching.learning import TrialKey, first_guess, random_pairs, trial_keys
from matching.model import Vectoriser, probability, vectoriser
from matching.normalise import NormalisedRecords

_PAIRS_FOR_EACH_RECORD = 15
_ALWAYS_AFFORDABLE = 600_000
_MOST_BLOCKING_RULES = 14
_LONG_SHOT = 50
_PAIRS_TRIED = 400
_RECORDS_FOR_NEAREST = 20_000
"""The most records for which a nearest blocking rule is proposed, since its cost grows with their square."""


def choose_blocking_rules(
    compare: Sequence[Comparison], normalised: NormalisedRecords, *, link: bool
) -> list[BlockingRule]:
    """Choose blocking rules on the compared fields. `compare` has the most informative comparison first."""
    records, fields = len(normalised), [comparison.field for comparison in compare]
    budget = max(_ALWAYS_AFFORDABLE, _PAIRS_FOR_EACH_RECORD * records)
    active = np.ones(records, dtype=bool)
    if not link:
        codes = pl.DataFrame({field: normalised.column(field).codes for field in fields})
        active = first_alike(codes, active) == np.arange(records)
    # The keys come first, since trying them beside the vectoriser would take the most memory of a whole run.
    keys, vectorise = trial_keys(fields, normalised, active, budget // 2), vectoriser(compare, normalised)
    # What comparing a pair costs, in matches: next to nothing in a small file.
    price = float(np.clip(records / 5e6, 0.002, 0.02))
    best = _best(keys, normalised, vectorise, active, budget, price, link=link)
    if records > _RECORDS_FOR_NEAREST and sum(key.pairs for key in best) < records:
        # Few matches are plain to see, and no nearest rule will find the others, so the budget goes on long shots.
        best = _best(keys, normalised, vectorise, active, budget, price / _LONG_SHOT, link=link)
    if records > _RECORDS_FOR_NEAREST:
        best += [key for key in keys if _is_narrow_identifier(key, normalised) and not any(key is one for one in best)]
    blocking_rules = [key.as_blocking_rule() for key in best]
    if records <= _RECORDS_FOR_NEAREST:
        key = [KeyPart(field=field) for field in fields[:6]]
        blocking_rules.append(
            BlockingRule(name="most similar", method="nearest", key=key, neighbours=20 if records <= 6_000 else 10)
        )
    return blocking_rules or [BlockingRule(name="neighbours", method="window", key=[KeyPart(field=fields[0])])]


def _is_narrow_identifier(key: TrialKey, normalised: NormalisedRecords) -> bool:
    """Whether a key is one identifier and gives few pairs.

    Those are always worth comparing: two records left uncompared look like competing candidates for a third.
    """
    return [normalised.field_of(part.field).type for part in key.parts] == ["identifier"] and key.pairs <= len(
        normalised
    )


def _best(
    keys: list[TrialKey],
    normalised: NormalisedRecords,
    vectorise: Vectoriser,
    active: Flags,
    budget: int,
    price: float,
    *,
    link: bool,
) -> list[TrialKey]:
    if not keys:
        return []
    samples = list(threaded(lambda key: key.sample(_PAIRS_TRIED, active), keys, len(normalised)))
    owner = np.repeat(np.arange(len(keys)), [len(left) for left, _ in samples])
    left, right = (np.concatenate(side) for side in zip(*samples, strict=True))
    pairs = np.array([key.pairs for key in keys])
    sampling_weight = pairs[owner] / np.bincount(owner)[owner]
    if link:
        sampling_weight *= normalised.sources[left] != normalised.sources[right]
    worth = _likely(left, right, vectorise, active) - price
    chosen: list[TrialKey] = []
    while len(chosen) < _MOST_BLOCKING_RULES:
        new = np.bincount(owner, sampling_weight, len(keys))
        gain = np.bincount(owner, sampling_weight * worth, len(keys)) - price * (pairs / 10 + len(normalised) / 10)
        best = int(np.argmax(np.where(new <= budget, gain, 0)))
        if gain[best] < 0.5 or new[best] > budget:
            break
        chosen.append(keys[best])
        budget -= int(new[best])
        sampling_weight[keys[best].holds(left, right)] = 0
    return chosen


def _likely(left: Ints, right: Ints, vectorise: Vectoriser, active: Flags) -> Floats:
    """A generous guess at which pairs match, from how much more alike they are than random pairs."""
    one, other, _ = random_pairs(np.flatnonzero(active), None)
    match_weights = first_guess(vectorise(one, other), np.ones(len(one)), (len(one) + 1) / active.sum())
    return probability(match_weights.total(vectorise(left, right)))
