"""Fit a monotone network by gradient descent (Adam), clipping its weights to their signs after each step."""

import numpy as np

from matching.core import Flags, Floats
from matching.model.learned.layout import Singles
from matching.model.learned.network import Network

HIDDEN = 16
_STEPS, _BATCH, _RATE = 3_000, 512, 0.02
DECAY = 1e-4


def fitted_network(features: Singles, matches: Flags, weights: Floats, signs: list[int]) -> Network:
    """`features` has a row for each example. More of a feature can only move the log odds the way of its sign."""
    random, sign = np.random.default_rng(0), np.array(signs, np.float32)
    mean = features[:: len(features) // 50_000 + 1].mean(axis=0)
    inner = np.abs(random.normal(0, 0.1, (HIDDEN, len(sign)))) * sign
    start = [inner, random.normal(0, 1, HIDDEN), np.full(HIDDEN, 0.3), np.zeros(len(sign)), np.zeros(1)]
    parts = inner, offsets, outer, direct, constant = [part.astype(np.float32) for part in start]
    speeds, sizes = ([np.zeros_like(part) for part in parts] for _ in range(2))
    # Matches are few, so they are drawn more often and count for less.
    boost = np.where(matches, max(weights[~matches].sum() / weights[matches].sum() / 2, 1), 1)
    drawn = np.repeat(np.arange(len(matches)), random.multinomial(_STEPS * _BATCH, weights * boost / (weights @ boost)))
    batches, counts = random.permutation(drawn).reshape(_STEPS, _BATCH), (boost.max() ** 0.5 / boost).astype(np.float32)
    for step, batch in enumerate(batches, 1):
        inputs = features[batch] - mean
        before = inputs @ inner.T + offsets
        scale = 1 / np.sqrt(1 + before * before)
        hidden = before * scale
        log_odds = hidden @ outer + inputs @ direct + constant
        error = (1 / (1 + np.exp(-log_odds.clip(-30, 30))) - matches[batch]) * counts[batch] / _BATCH
        back = error[:, None] * outer * scale**3
        slopes = [back.T @ inputs, back.sum(axis=0), error @ hidden, error @ inputs, error.sum(keepdims=True)]
        rate = _RATE * min(step / 100, 1 - step / _STEPS)
        for part, slope, speed, size, decay in zip(parts, slopes, speeds, sizes, (1, 0, 1, 1, 0), strict=True):
            slope += DECAY * decay * part
            speed += 0.1 * (slope - speed)
            size += 0.01 * (slope * slope - size)
            part -= rate * speed / (np.sqrt(size) + 1e-7)
        inner[inner * sign < 0] = direct[direct * sign < 0] = outer[outer < 0] = 0
    found = inner, offsets - inner @ mean, outer, direct, constant - direct @ mean
    return Network(*(part.astype(np.float64).round(4) for part in found))
