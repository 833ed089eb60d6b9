"""Active learning: what the labels say of pairs, and which pairs are most worth asking about."""

import numpy as np
import polars as pl

from matching.cluster import DISTINCT, MATCH, connected_components, pairs_labelled
from matching.core import Flags, Floats, Ints, in_sorted, pair_codes, pair_ends
from matching.model import FULL, NO_VETO, Scores

AUDIT = "audit"
FIRST_QUESTIONS = 20
"""How many answers do most of the good."""
_TEACHING, _LOOKED_UP = "teaching", "search"
_ASKED = [_TEACHING, "review"]
_LISTED_FOR_EACH_DISTINCT = 20
_PICKED_COUNT_FOR = 0.4
"""All labels that may have been picked for their answer weigh this many labels together."""
_SHORTLIST = 50
_THIN = 0.9
"""The probability assumed for a pair whose score was held down by `min_evidence`."""


def training_labels(labels: pl.DataFrame) -> pl.DataFrame:
    """The labels that a model may be trained on. Audit labels are kept back for judging it.

    A list of known duplicates is left out too: with no pairs that differ, it would teach that all alike pairs match.
    """
    firm = labels.filter(pl.col("origin").ne_missing(AUDIT), pl.col("label").is_in([MATCH, DISTINCT]))
    unasked, differing = ~pl.col("origin").is_in(_ASKED).fill_null(False), pl.col("label") == DISTINCT
    listed, apart = firm.select(listed=(unasked & ~differing).sum(), apart=differing.sum()).row(0)
    return firm.filter(~unasked | differing) if listed > _LISTED_FOR_EACH_DISTINCT * (apart + 1) else firm


def label_weights(labels: pl.DataFrame) -> Floats:
    """How much each training label counts. Those that may have been chosen for their answer count for little.

    People look up and correct the model's mistakes, and pass over all that it gets right. Labels that all say the same
    may have been picked likewise, unless the model asked for them.
    """
    origin = labels["origin"].cast(pl.String)
    picked = origin.ne_missing(_TEACHING) if labels["label"].n_unique() == 1 else origin.eq_missing(_LOOKED_UP)
    return np.where(picked.to_numpy(), _PICKED_COUNT_FOR / max(int(picked.sum()), 1), 1.0)


def answered(left: Ints, right: Ints, labels: pl.DataFrame) -> Flags:
    return in_sorted(pair_codes(left, right), np.sort(pair_codes(*pair_ends(labels))))


def implied(left: Ints, right: Ints, labels: pl.DataFrame, sources: Ints | None = None) -> tuple[Flags, Flags]:
    """Which pairs must be matches, and which cannot be.

    With `sources`, by row, a record has at most one partner in each source but -1.
    """
    size = max(right.max(initial=0), labels["right"].to_numpy().max(initial=0)) + 1
    matches = pairs_labelled(labels, MATCH)
    entity = connected_components(size, *matches)
    one, other = entity[left], entity[right]
    cannot_link = [entity[side] for side in pairs_labelled(labels, DISTINCT)]
    apart = in_sorted(
        pair_codes(one, other), np.sort(np.append(pair_codes(*cannot_link), pair_codes(*cannot_link[::-1])))
    )
    if sources is not None:
        taken = np.sort(np.concatenate([pair_codes(entity[side], sources[side]) for side in matches]))
        taken = taken[taken >= 0]
        apart |= in_sorted(pair_codes(one, sources[right]), taken) | in_sorted(pair_codes(other, sources[left]), taken)
    return one == other, apart & (one != other)


def undecided(left: Ints, right: Ints, labels: pl.DataFrame, sources: Ints | None) -> Flags:
    """Which pairs are neither answered, even with `unsure`, nor implied by the labels."""
    same, apart = implied(left, right, labels, sources)
    return ~(same | apart | answered(left, right, labels))


def choose_questions(
    scores: Scores, labels: pl.DataFrame, sources: Ints | None, count: int, middle: float
) -> pl.DataFrame:
    """The most telling of a run's scored pairs. `middle` is the score at which a match is as likely as not."""
    pairs = pl.concat([scores.kept, scores.sample]).filter(pl.col("veto") == NO_VETO)
    pairs = pairs.filter(undecided(*pair_ends(pairs), labels, sources))
    chances = np.interp(pairs["score"].to_numpy() / FULL, [0, middle, 1], [0, 0.5, 1])
    chances[pairs["thin"].to_numpy()] = _THIN
    return pairs[most_telling(*pair_ends(pairs), chances, labels, count)]


def most_telling(left: Ints, right: Ints, chances: Floats, labels: pl.DataFrame, count: int) -> Ints:
    """Positions among undecided pairs: the most doubtful, about different records as far as possible."""
    chances = chances.clip(1e-5, 1 - 1e-5)
    doubt = -np.abs(np.log(chances / (1 - chances)))
    # Some chance keeps the questions from all being about one kind of pair.
    doubt += np.random.default_rng(labels.height).gumbel(scale=0.6, size=len(doubt))
    asked = np.bincount(np.append(labels["left"], labels["right"]), minlength=right.max(initial=0) + 1)
    doubt -= np.log1p(asked[left] + asked[right])
    shortlist = np.argsort(-doubt, kind="stable")[: _SHORTLIST * count]
    ends = pl.Series(np.column_stack([left[shortlist], right[shortlist]]).ravel())
    fresh = ends.is_first_distinct().to_numpy().reshape(-1, 2).all(axis=1)
    return np.append(shortlist[fresh], shortlist[~fresh])[:count]
