"""Correct a first model by labels, from a feature matrix that is built once for a run."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from matching.blocking import CandidatePairs
from matching.core import Floats, Ints, pair_ends
from matching.learning.active import answered, implied, most_telling, training_labels, undecided
from matching.model import (
    NO_VETO,
    PAIRS_IN_A_CHUNK,
    SIGNALS,
    ComparedPairs,
    Model,
    Rule,
    Singles,
    StoredModel,
    Vetoes,
    enough_evidence,
    field_terms,
    forest_inputs,
    grow_forest,
    points,
    probability,
    read_features,
    to_points,
    vectoriser,
)
from matching.normalise import NormalisedRecords
from matching.rules import RuleSet

_MOST_LABELS = 20_000
_GUESSES = 2_000
"""Unlabelled pairs that the forest is shown with the regression's answers, so that it knows the easy ones too."""
_GUESSES_COUNT_FOR, _IMPLIED_COUNT_FOR = 100, 0.1
"""All the guesses weigh as much as that many labels, and all implied answers at most that share of the given ones."""
_PULL_ON_CONSTANT, _PULL_ON_SIGNALS, _PULL_ON_FIELDS = 0.3, 20, 5
_PAIRS_RESCORED = 100_000
"""Of more pairs, a sample gives the questions and the size of the review band."""


@dataclass(frozen=True)
class Taught:
    rules: RuleSet
    """With the refitted model."""
    questions: pl.DataFrame
    """left, right and score (from 0 to 10,000), the most telling first."""
    review_pairs: int
    """About how many pairs the learned rule would leave in the review band, less those that labels decide."""


def build_feature_matrix(
    rules: RuleSet, normalised: NormalisedRecords, candidates: CandidatePairs
) -> pl.DataFrame | None:
    """The close pairs with all that the model reads of them. None unless there is a fitted learned rule."""
    rule = rules.learned_rule
    if rule is None or rule.fitted_model is None:
        return None
    model, vectorise, nothing = (
        rule.fitted_model.unpacked(),
        vectoriser(rule.compare, normalised),
        np.zeros(0, np.int64),
    )
    found = [(nothing, nothing, vectorise(nothing, nothing))]
    for left, right in candidates.shard(0, 1, PAIRS_IN_A_CHUNK):
        vectors = vectorise(left, right)
        close = model.match_weights.total(vectors) >= model.cut
        found.append((left[close], right[close], vectors[:, close]))
    left, right, vectors = (np.concatenate(part, axis=-1) for part in zip(*found, strict=True))
    signals = read_features(
        ComparedPairs(left, right, vectors), model.match_weights, normalised.sources if model.link else None
    )
    return pl.DataFrame(
        {
            "left": left,
            "right": right,
            "left_source": normalised.sources[left],
            "right_source": normalised.sources[right],
            "vetoed": Vetoes(rules.vetoes, normalised).first(left, right) != NO_VETO,
            "measures": np.ascontiguousarray(vectors.T),
            "signals": np.ascontiguousarray(signals.T),
        }
    ).sort("left", "right")


def refitted(matrix: pl.DataFrame, rules: RuleSet, labels: pl.DataFrame) -> RuleSet:
    """The rules with their model trained afresh on these labels, so that earlier labels leave no trace.

    `rules` are those that the feature matrix was built with, or any refitted from them.
    """
    rule, model = _fitted(rules)
    labels, first = training_labels(labels), Model.untrained(model.match_weights, model.cut, link=model.link)
    model = _train(first, _pairs(matrix), matrix["signals"].to_numpy().T, labels, rule.trees)
    return rules.with_model(StoredModel.of(model, rule.compare, labels.height))


def teach(matrix: pl.DataFrame, rules: RuleSet, labels: pl.DataFrame, questions: int) -> Taught:
    """Refit the model and choose the next questions. `labels` are by row number, as `resolve` takes them."""
    rules = refitted(matrix, rules, labels)
    rule, model = _fitted(rules)
    left, right = pair_ends(matrix)
    waiting = np.flatnonzero(
        undecided(left, right, labels, _sources(matrix, labels, model)) & ~matrix["vetoed"].to_numpy()
    )
    drawn = np.sort(np.random.default_rng(0).permutation(waiting)[:_PAIRS_RESCORED])
    pairs = _pairs(matrix[drawn])
    chances = model.chances(pairs.vectors, matrix["signals"].gather(drawn).to_numpy().T)
    score, thresholds = to_points(chances), rules.thresholds
    merges = (score >= points(thresholds.merge)) & enough_evidence(rule, pairs.vectors)
    band = ((score >= points(thresholds.review)) & ~merges).sum() * len(waiting) / max(len(drawn), 1)
    asked = most_telling(pairs.left, pairs.right, chances, labels, questions)
    frame = pl.DataFrame({"left": pairs.left, "right": pairs.right, "score": score.astype(np.int16)})
    return Taught(rules, frame[asked], round(band))


def _train(first: Model, pairs: ComparedPairs, signals: Singles, labels: pl.DataFrame, trees: int) -> Model:
    same, apart = implied(pairs.left, pairs.right, labels)
    direct = answered(pairs.left, pairs.right, labels)
    known = np.append(np.flatnonzero(direct), np.flatnonzero((same | apart) & ~direct))[:_MOST_LABELS]
    if not len(known):
        return first
    counts = np.where(direct[known], 1, _IMPLIED_COUNT_FOR * min(1, direct.sum() / max(len(known) - direct.sum(), 1)))
    vectors, read, matches = pairs.vectors[:, known], signals[:, known], same[known].astype(np.float64)
    terms = np.vstack([read[: len(SIGNALS)], *field_terms(vectors, read)]).astype(np.float64)
    model = replace(first, weights=_regress(terms, matches, counts, first.weights))
    if not trees:
        return model
    guessed, guesses = _guesses(model, pairs, signals, np.flatnonzero(~same & ~apart))
    shown = np.append(known, guessed)
    counts = np.append(counts, np.full(len(guessed), _GUESSES_COUNT_FOR / _GUESSES))
    inputs = forest_inputs(pairs.vectors[:, shown], signals[:, shown])
    return replace(model, forest=grow_forest(inputs, np.append(matches, guesses), counts, trees))


def _regress(terms: Floats, matches: Floats, counts: Floats, start: Floats) -> Floats:
    """Newton's method, each weight being pulled towards where it started."""
    pull = np.repeat(
        [_PULL_ON_CONSTANT, _PULL_ON_SIGNALS, _PULL_ON_FIELDS], [1, len(SIGNALS) - 1, len(start) - len(SIGNALS)]
    )

    def loss(weights: Floats) -> float:
        log_odds = weights @ terms
        return float(counts @ (np.logaddexp(0, log_odds) - matches * log_odds) + pull @ (weights - start) ** 2 / 2)

    weights = start
    for _ in range(30):
        chance = probability(weights @ terms)
        slope = terms @ (counts * (chance - matches)) + pull * (weights - start)
        step = np.linalg.solve((terms * counts * chance * (1 - chance)) @ terms.T + np.diag(pull), slope)
        weights = min((weights - step * length for length in (1, 1 / 4, 1 / 16, 1 / 64)), key=loss)
        if np.abs(step).max() < 1e-4:
            break
    return weights


def _guesses(model: Model, pairs: ComparedPairs, signals: Singles, unknown: Ints) -> tuple[Ints, Floats]:
    """Equally many likely and unlikely pairs, as far as there are."""
    drawn = np.random.default_rng(0).permutation(unknown)[: 20 * _GUESSES]
    chances = model.chances(pairs.vectors[:, drawn], signals[:, drawn])
    band = np.digitize(chances, [0.01, 0.5, 0.99])
    taken = np.concatenate([np.flatnonzero(band == one)[: _GUESSES // 4] for one in range(4)])
    return drawn[taken], chances[taken]


def _fitted(rules: RuleSet) -> tuple[Rule, Model]:
    rule = rules.learned_rule
    if rule is None or rule.fitted_model is None:
        raise ValueError("Teaching needs the fitted rules that the feature matrix was built with.")
    return rule, rule.fitted_model.unpacked()


def _pairs(matrix: pl.DataFrame) -> ComparedPairs:
    return ComparedPairs(*pair_ends(matrix), matrix["measures"].to_numpy().T)


def _sources(matrix: pl.DataFrame, labels: pl.DataFrame, model: Model) -> Ints | None:
    """Each row's source, when linking. Rows that are not in the feature matrix get a source that no other has."""
    if not model.link:
        return None
    rows = np.append(matrix["right"], labels["right"]).max(initial=0) + 1
    sources = np.full(rows, matrix["right_source"].to_numpy().max(initial=0) + 1)
    for side in ("left", "right"):
        sources[matrix[side].to_numpy()] = matrix[f"{side}_source"].to_numpy()
    return sources
