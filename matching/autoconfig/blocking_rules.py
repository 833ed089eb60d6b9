"""Choose blocking rules under a budget of pairs, by the likely matches that each adds for its cost."""

import numpy as np
import polars as pl

from matching.blocking import BlockingRule, KeyPart, first_alike
from matching.core import Flags, threaded
from matching.learning import TrialKey, trial_keys
from matching.model import Goal, LearnedScorer, Rule, probability
from matching.normalise import NormalisedRecords

_PAIRS_FOR_EACH_RECORD = 8
_ALWAYS_AFFORDABLE = 100_000
_MOST_KEYS = 10
_PAIRS_TRIED = 300
_FIELDS_SEARCHED = 8
_ALWAYS_SEARCHING, _ONE_SEARCHING_IN = 100_000, 3
"""At least this many records look for their nearest, and at least one in this many."""
_AS_LIKELY_AS_NOT, _STEEPNESS = 0.68, 16
"""The overall similarity at which a pair is guessed to be as likely a match as not, and how fast that changes."""
_IDS = ("identifier", "vat_number", "national_id", "iban", "email", "phone")


def choose_blocking_rules(rule: Rule, normalised: NormalisedRecords, *, link: bool) -> list[BlockingRule]:
    """Choose keys on the learned rule's fields, and a search for each record's nearest."""
    records, fields = len(normalised), [comparison.field for comparison in rule.compare]
    budget = max(_ALWAYS_AFFORDABLE, _PAIRS_FOR_EACH_RECORD * records)
    active = np.ones(records, dtype=bool)
    if not link:
        codes = pl.DataFrame({field: normalised.column(field).codes for field in fields})
        active = first_alike(codes, active) == np.arange(records)
    # The keys come first, since trying them beside the vectoriser would take the most memory of a whole run.
    keys = trial_keys(fields, normalised, active, budget // 2)
    # What comparing a pair costs, in matches.
    price = float(np.clip(records / 3e6, 0.005, 0.2))
    best = _best(keys, LearnedScorer(rule, normalised, Goal()), normalised, active, budget, price, link=link)
    best += [key for key in keys if _is_id(key, normalised) and not any(key is one for one in best)]
    return [*(key.as_blocking_rule() for key in best), _nearest(fields[:_FIELDS_SEARCHED], normalised)]


def _nearest(fields: list[str], normalised: NormalisedRecords) -> BlockingRule:
    """In a large file only the sparser records search, since they have the fewest keys to be found by."""
    blanks = np.sort(np.sum([~normalised.column(field).present for field in fields], axis=0))
    searching = max(_ALWAYS_SEARCHING, len(blanks) // _ONE_SEARCHING_IN)
    limit = {"min_blanks": int(blanks[-searching])} if searching < len(blanks) else {}
    return BlockingRule(name="most similar", method="nearest", key=[KeyPart(field=field) for field in fields], **limit)


def _is_id(key: TrialKey, normalised: NormalisedRecords) -> bool:
    """Whether a key is one id or way of contact. Records that share one are always worth comparing."""
    return len(key.parts) == 1 and normalised.field_of(key.parts[0].field).type in _IDS


def _best(
    keys: list[TrialKey],
    scorer: LearnedScorer,
    normalised: NormalisedRecords,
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
    worth = probability(_STEEPNESS * (scorer.similarity(left, right) - _AS_LIKELY_AS_NOT)) - price
    chosen: list[TrialKey] = []
    while len(chosen) < _MOST_KEYS:
        new = np.bincount(owner, sampling_weight, len(keys))
        gain = np.bincount(owner, sampling_weight * worth, len(keys)) - price * (pairs / 10 + len(normalised) / 10)
        best = int(np.argmax(np.where(new <= budget, gain, 0)))
        if gain[best] < 0.5 or new[best] > budget:
            break
        chosen.append(keys[best])
        budget -= int(new[best])
        sampling_weight[keys[best].holds(left, right)] = 0
    return chosen
