"""How much surer than usual a pair must be before it merges unasked in this file."""

from dataclasses import replace

from matching.model import Model

_DOUBT_TOLERATED, _FOR_DOUBT, _LEAST = 0.3, 2.3, 0.25
_FOR_SIZE = 0.55
_LABELS_TO_HALVE = 30


def with_caution(model: Model, doubt: float, labels: float) -> Model:
    """The model with its factor on positive log odds.

    That is low where many pairs are in doubt, since the threshold may then be misplaced, and where entities are large,
    since one wrong link then merges many records. Labels place the threshold, so it fades as they come.
    """
    factor = max(1 - _FOR_DOUBT * max(doubt - _DOUBT_TOLERATED, 0), _LEAST)
    remaining = _LABELS_TO_HALVE / (_LABELS_TO_HALVE + labels)
    return replace(model, caution=1 - (1 - factor) * remaining, size_caution=_FOR_SIZE * remaining)
