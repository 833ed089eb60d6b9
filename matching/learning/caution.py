"""How much surer than usual a pair must be before it merges unasked in this file."""

from math import log1p

from matching.model import Model

_DOUBT_TOLERATED, _FOR_DOUBT, _LEAST = 0.3, 2.3, 0.25
_FOR_SIZE = 0.55
_LABELS_TO_HALVE = 30


def caution(doubt: float, model: Model, labels: float) -> float:
    """The factor on positive log odds.

    It is low where many pairs are in doubt, since the threshold may then be misplaced, and where entities are large,
    since one wrong link then merges many records. Labels place the threshold, so it fades as they come.
    """
    partners = model.adaptation.partners if model.adaptation else 0
    factor = max(1 - _FOR_DOUBT * max(doubt - _DOUBT_TOLERATED, 0), _LEAST)
    factor /= 1 + _FOR_SIZE * log1p(max(partners - 1, 0) / 2)
    return 1 - (1 - factor) * _LABELS_TO_HALVE / (_LABELS_TO_HALVE + labels)
