"""Part the doubtful pairs into few, large patterns: at first by what agrees, and later by what the answers show."""

from collections.abc import Iterator

import numpy as np

from matching.core import Flags, Floats
from matching.patterns.conditions import Conditions, Pattern
from matching.patterns.doubts import Doubts

ENOUGH_ANSWERS = 100
"""From this many, the answers say more than the traits alone of which pairs belong together."""
LARGE = 200
"""A pattern of this many pairs repays a sample of its own."""
LEANS_SAME, LEANS_DIFFERENT = 0.93, 0.15
"""The forecast shares of same pairs beyond which a pattern is worth trying to settle."""
_MOST_PATTERNS, _SMALLEST, _SMALLEST_PART = 8, 60, 8


def group(doubts: Doubts) -> list[Pattern]:
    """Patterns of which every pair that there could be fits exactly one."""
    if doubts.is_answered.sum() < ENOUGH_ANSWERS:
        return [[one] for one in _by_traits(doubts)]
    alone: list[Pattern] = []
    pools: dict[int, list[Conditions]] = {}
    parts = _by_forecast(doubts, Conditions(), np.ones(doubts.pairs.height, bool))
    for conditions, among in sorted(parts, key=lambda part: -(part[1] & doubts.is_open).sum()):
        if (among & doubts.is_open).sum() >= max(LARGE, doubts.is_open.sum() // 20):
            alone.append([conditions])
        else:
            pools.setdefault(_leaning(doubts.forecast[among]), []).append(conditions)
    return [*alone, *pools.values()]


def split(doubts: Doubts, pattern: Pattern) -> tuple[Pattern, Pattern] | None:
    """A pattern in two, by the trait or score that best separates its answers. None if nothing does."""
    among = doubts.fitting(pattern)
    at = _best_cut(doubts, among, 1) if doubts.is_answered[among].any() else None
    if at is None:
        return None
    cut = doubts.cuts[0][at]
    one, other = ([part & side for part in pattern if (part & side).is_possible] for side in (cut, ~cut))
    return one, other


def _by_traits(doubts: Doubts) -> list[Conditions]:
    """Again and again, make the cut that leaves the pairs on each side most alike."""
    cuts, meets = doubts.cuts
    of_traits, smallest = np.array([bool(cut.letters) for cut in cuts]), max(_SMALLEST, doubts.is_open.sum() // 50)

    def gains(among: Flags) -> Floats:
        values, size, counts = doubts.agreement[:, among], among.sum(), meets[:, among].sum(axis=1)
        centred = values - values.sum(axis=1, keepdims=True) / max(size, 1)
        between = ((meets[:, among] @ centred.T) ** 2).sum(axis=1) * size / np.maximum(counts * (size - counts), 1)
        return np.asarray(between * of_traits * (np.minimum(counts, size - counts) >= smallest))

    parts = [(Conditions(), doubts.is_open, gains(doubts.is_open))]
    while len(parts) < _MOST_PATTERNS and max(best := [part[2].max() for part in parts]) > 0:
        conditions, among, gain = parts.pop(int(np.argmax(best)))
        at = _first_best(gain)
        for side, flags in ((cuts[at], among & meets[at]), (~cuts[at], among & ~meets[at])):
            parts.append((conditions & side, flags, gains(flags)))
    return [conditions for conditions, _, _ in parts]


def _by_forecast(doubts: Doubts, conditions: Conditions, among: Flags) -> Iterator[tuple[Conditions, Flags]]:
    """The leaves of a decision tree on the forecast. A cut stays only if its sides do not all lean one way."""
    at, (cuts, meets) = _best_cut(doubts, among, max(_SMALLEST_PART, len(among) // 200)), doubts.cuts
    sides = () if at is None else ((cuts[at], meets[at]), (~cuts[at], ~meets[at]))
    parts = [part for cut, flags in sides for part in _by_forecast(doubts, conditions & cut, among & flags)]
    yield from parts if len({_leaning(doubts.forecast[flags]) for _, flags in parts}) > 1 else [(conditions, among)]


def _best_cut(doubts: Doubts, among: Flags, smallest: int) -> int | None:
    """The cut that leaves least uncertain whether some pairs are the same, if any gains as much as one answer."""
    from scipy.special import entr

    def entropy(same: Floats, size: Floats) -> Floats:
        return np.asarray(entr(same) + entr((size - same).clip(min=0)) - entr(size))

    meets, forecast = doubts.cuts[1][:, among], doubts.forecast[among]
    counts, same = meets.sum(axis=1), meets @ forecast
    size, total = np.array(len(forecast)), np.array(forecast.sum())
    gain = entropy(total, size) - entropy(same, counts) - entropy((total - same).clip(min=0), size - counts)
    gain[np.minimum(counts, size - counts) < smallest] = 0
    return _first_best(gain) if gain.max() >= 1 else None


def _first_best(gains: Floats) -> int:
    """Many cuts part the pairs alike, and the plainest of those come first."""
    return int(np.argmax(gains >= gains.max() * (1 - 1e-9)))


def _leaning(forecast: Floats) -> int:
    return int(forecast.mean() >= LEANS_SAME) - int(forecast.mean() <= LEANS_DIFFERENT)
