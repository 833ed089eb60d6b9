"""Precision, recall and the matches that blocking missed, from the answers to a random sample of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import polars as pl

from matching.cluster import DISTINCT, MATCH
from matching.core import Flags, Floats
from matching.evaluation.bounds import at_least, at_most
from matching.evaluation.wider import WIDER

TWO_SIDED, ONE_SIDED = 0.975, 0.95
"""The quantiles of a 95% interval, and of a 95% bound."""
HIDDEN_SHARE = 0.05
"""The assumption behind recall among compared pairs, about large strata in which no match was drawn.

Such a stratum hides no more matches than were missed elsewhere or, if that is more, than this share of all matches.
"""
UNSEEN_SHARE = 0.02
"""The assumption behind the matches that blocking missed: the least alike pairs that were never compared, among which
no match was drawn, hide no more than this share of the matches that were compared."""
_HAYSTACK_DRAWS = 10
_RARE = 1_000
_MOST_UNMEASURED = 0.1
"""The largest share of pairs that may lie in strata without any answer, for there to be an estimate."""


@dataclass(frozen=True)
class Interval:
    low: float
    value: float
    high: float


@dataclass(frozen=True)
class Estimate:
    precision: Interval | None = None
    recall: Interval | None = None
    recall_assuming_nothing: float | None = None
    """The low end of recall without the assumption of `HIDDEN_SHARE`."""


@dataclass(frozen=True)
class Side:
    """The pairs and draws on one side of each threshold, as arrays of thresholds by strata.

    A draw is `right` if its label agrees with the side that its score puts it on, and `wrong` if it disagrees.
    """

    sizes: Floats
    right: Floats
    wrong: Floats
    unknown: Floats
    taught: Floats
    """Right draws that the model may have been trained on. Such a draw can count against it, and never for it."""

    def most_wrong(self, confidence: float, heaviest: Floats | float = np.inf) -> Floats:
        doubted = self.wrong + self.unknown
        return at_most(self.sizes, self.right + doubted, doubted, heaviest).at(confidence)

    def fewest_wrong(self, confidence: float) -> Floats:
        return at_least(self.sizes, self.answers + self.unknown + self.taught, self.wrong).at(1 - confidence)

    def part(self, at: Any) -> "Side":
        return Side(self.sizes[at], self.right[at], self.wrong[at], self.unknown[at], self.taught[at])

    @property
    def answers(self) -> Floats:
        return self.right + self.wrong


@dataclass(frozen=True)
class Audit:
    """A sample's answers, cut at each of some thresholds."""

    merged: Side
    apart: Side
    by_score: Flags
    """For each stratum, from the lowest scores up, whether it is a range of scores. That of vetoed pairs is not."""
    taught_matches: Floats
    """For each stratum, the drawn matches that the model may have been trained on."""
    taught_others: Floats
    """Likewise, the draws that differ."""
    wider: Side | None = None
    """The strata of pairs that were never compared, the most alike first, if the sample has any."""

    @classmethod
    def of(cls, sizes: pl.DataFrame, draws: pl.DataFrame, thresholds: Sequence[int]) -> Self:
        """Tally a sample's answers at each threshold.

        `sizes` are a `Drawn`'s. `draws` are its pairs with `label`, null where there is none, and `taught`.
        """
        strata, label, taught = np.unique(sizes["stratum"].to_numpy()), pl.col("label"), pl.col("taught")
        # Draws are asked in order, so those after a stratum's last answer have not been avoided, only not reached.
        draws = draws.filter(pl.col("place") <= pl.col("place").filter(label.is_not_null()).max().over("stratum"))

        def count(frame: pl.DataFrame, weight: pl.Expr, *, merged: bool) -> Floats:
            scores = frame["score"].fill_null(-1).to_numpy()
            ordered = np.sort(thresholds)
            cells = np.zeros((len(ordered) + 1, len(strata)))
            at = np.searchsorted(ordered, scores, "right"), np.searchsorted(strata, frame["stratum"].to_numpy())
            np.add.at(cells, at, frame.select(weight.cast(pl.Float64).fill_null(0)).to_series().to_numpy())
            below = cells.cumsum(axis=0)[np.searchsorted(ordered, thresholds)]
            return np.asarray(cells.sum(axis=0) - below if merged else below)

        def side(right: str, wrong: str, *, merged: bool) -> Side:
            unknown = ~label.fill_null("").is_in([right, wrong])
            kinds = (label == right) & ~taught, label == wrong, unknown, (label == right) & taught
            counts = (count(draws, kind, merged=merged) for kind in kinds)
            return Side(count(sizes, pl.col("pairs"), merged=merged), *counts)

        merged, apart = side(MATCH, DISTINCT, merged=True), side(DISTINCT, MATCH, merged=False)
        compared, wider = strata > WIDER, np.flatnonzero(strata <= WIDER)[::-1]
        seen = (draws.filter(taught, label == verdict)["stratum"].to_numpy() for verdict in (MATCH, DISTINCT))
        taught_matches, taught_others = ((some[:, None] == strata[compared]).sum(axis=0, dtype=float) for some in seen)
        return cls(
            merged.part(np.s_[:, compared]),
            apart.part(np.s_[:, compared]),
            strata[compared] >= 0,
            taught_matches,
            taught_others,
            apart.part(np.s_[0, wider]) if len(wider) else None,
        )

    def missed_by_blocking(self, known: int = 0) -> Interval | None:
        """How many matches were never compared: at least the `known` ones. None until each stratum has an answer.

        The less alike pairs are, the fewer match. So the strata below one in which many draws found no match count
        only by `UNSEEN_SHARE`, unless some were drawn there too.
        """
        if (wider := self.wider) is None or not (wider.answers + wider.taught).all():
            return None
        # No model is asked about these pairs, so it does not matter which of them one was fitted on.
        answers, doubted = wider.answers + wider.taught, wider.wrong + wider.unknown
        is_clean = (doubted == 0) & (answers >= np.minimum(_HAYSTACK_DRAWS, wider.sizes))
        # The first stratum is too small to rule anything out.
        last = np.flatnonzero(doubted).max(initial=0)
        beyond = is_clean & (np.arange(len(answers)) > last)
        counted = np.cumsum(beyond) - beyond == 0
        # The strata's sizes are estimates too. Only the share drawn is sure, so matches are bounded as rare events.
        sizes, draws = (_RARE * one[counted] for one in (wider.sizes, answers + wider.unknown))
        low = at_least(sizes, draws, wider.wrong[counted]).at(1 - TWO_SIDED)
        high = at_most(sizes, draws, doubted[counted]).at(TWO_SIDED)
        compared = np.add(*self._found_and_missed())
        high = high + min(UNSEEN_SHARE * compared[0], (wider.sizes - answers)[~counted].sum())
        value = max((wider.sizes * wider.wrong / answers).sum(), known)
        return Interval(*(float(np.rint(end)) for end in (np.clip(low, known, value), value, max(high, value))))

    def estimates(self, uncompared: int = 0) -> list[Estimate]:
        """Precision and recall at each threshold. Misses include blocking's, of which `uncompared` are known."""
        merged, apart = self.merged, self.apart
        lost = self.missed_by_blocking(uncompared) or Interval(uncompared, uncompared, uncompared)
        if not merged.sizes.size:
            return [Estimate()] * len(merged.sizes)
        measured = merged.answers + apart.answers > 0
        merges, judged = merged.sizes.sum(axis=1), (merged.sizes * measured).sum(axis=1)
        found, missed = self._found_and_missed()
        missed = missed + lost.value
        unmeasured = ((merged.sizes + apart.sizes) * ~measured).sum(axis=1)
        has_precision = (judged > 0) & (merges - judged <= _MOST_UNMEASURED * merges)
        has_recall = (found + missed > 0) & (unmeasured <= _MOST_UNMEASURED * (found + missed))

        fewest, most = (
            [merges - wrong(level) for level in (0.5, TWO_SIDED)] for wrong in (merged.most_wrong, merged.fewest_wrong)
        )

        def lowest_recall(heaviest: Floats | float) -> Floats:
            middle, end = (apart.most_wrong(level, heaviest) for level in (0.5, TWO_SIDED))
            margin = np.hypot(end - middle, lost.high - lost.value)
            return _share(fewest[0], fewest[1], middle + lost.value, middle + lost.value + margin)

        middle, end = (apart.fewest_wrong(level) for level in (0.5, TWO_SIDED))
        margin = np.hypot(middle - end, lost.value - lost.low)
        highest_recall = 1 - _share(middle + lost.value, middle + lost.value - margin, *most)
        right = self._right_merges() * merges / np.maximum(judged, 1)
        precision = np.array([fewest[1], right, most[1]]) / np.maximum(merges, 1)
        value = found / np.maximum(found + missed, 1e-9)
        recall = np.array([lowest_recall(self._heaviest(found, missed)), value, highest_recall])
        return [
            Estimate(
                _interval(*precision[:, at]) if has_precision[at] else None,
                _interval(*recall[:, at]) if has_recall[at] else None,
                round(float(min(bare, *recall[:, at])), 6) if has_recall[at] else None,
            )
            for at, bare in enumerate(lowest_recall(np.inf))
        ]

    def _right_merges(self) -> Floats:
        """Estimate the right merges at each threshold, for precision, from the answers above it.

        The part of a stratum that a threshold leaves without answers takes the rate of the other part.
        """
        merged, apart = self.merged, self.apart
        overall = (merged.right + apart.wrong) / np.maximum(merged.answers + apart.answers, 1)
        rate = np.where(merged.answers > 0, merged.right / np.maximum(merged.answers, 1), overall)
        return np.asarray((merged.sizes * rate).sum(axis=1))

    def _found_and_missed(self) -> tuple[Floats, Floats]:
        """Estimate the compared matches above and below each threshold, for recall.

        A drawn match stands for as many pairs wherever a threshold cuts its stratum. So a lower threshold only ever
        moves matches from missed to found, and recall cannot fall with it.
        """
        merged, apart = self.merged, self.apart
        sizes, answers = merged.sizes + apart.sizes, merged.answers + merged.taught + apart.answers + apart.taught
        matches = merged.right + merged.taught + apart.wrong

        def on(side: Side, drawn: Floats, in_stratum: Floats, left_out: Floats) -> Floats:
            weight = sizes / np.maximum(answers - left_out, 1)
            # A side has no more matches than pairs, and so the other has the rest.
            return np.asarray((weight * drawn).clip(weight * in_stratum - (sizes - side.sizes), side.sizes).sum(axis=1))

        found = on(merged, merged.right, matches - self.taught_matches, self.taught_matches)
        return found, on(apart, apart.wrong, matches, self.taught_others)

    def _heaviest(self, found: Floats, missed: Floats) -> Floats:
        """By stratum, the cap that `HIDDEN_SHARE` puts on the sampling weight of a match that was not drawn.

        It applies to haystacks: strata of more pairs than the run has matches, in which many draws found none. No
        affordable sample shows that 200,000 hopeless pairs hold under 1,000 matches, so that has to be assumed. Still
        lower scores get very few draws, and are taken to be no richer than a haystack above them.
        """
        apart, total = self.apart, (found + missed)[:, None]
        is_clean = apart.wrong + apart.unknown == 0
        haystack = is_clean & (apart.sizes > total) & (apart.right >= _HAYSTACK_DRAWS)
        haystack |= is_clean & self.by_score & np.logical_or.accumulate(haystack[:, ::-1], axis=1)[:, ::-1]
        return np.where(haystack, np.maximum(HIDDEN_SHARE * total, missed[:, None]) / -np.log(1 - TWO_SIDED), np.inf)


def _share(part: Floats, least_part: Floats, rest: Floats, most_rest: Floats) -> Floats:
    """The lower bound of part / (part + rest), combining the two counts' margins of error in quadrature."""
    down, up = part - least_part, most_rest - rest
    product = part * rest
    root = np.sqrt(np.maximum((part * up) ** 2 + (rest * down) ** 2 - (down * up) ** 2, 0))
    leading = np.maximum(part**2 - down**2, 0)
    return np.asarray(leading / np.maximum(leading + product + root, 1e-12))


def _interval(low: float, value: float, high: float) -> Interval:
    return Interval(*(round(float(np.clip(end, 0, 1)), 6) for end in (min(low, value), value, max(high, value))))
