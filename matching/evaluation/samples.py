"""Stratified random samples of the compared pairs, and the design from which a sample can be drawn again.

Each pair has a pseudo-random ticket, and in each range of scores the lowest tickets are drawn. A ticket depends only on
the seed and on the two records' sources and keys. So a pair keeps it through rule changes and loads, and a sample drawn
again from another run is mostly the same pairs, whose answers are already there.
"""

import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from matching.blocking import CandidatePairs
from matching.core import Floats, InputError, Ints, expand_counts, in_sorted, pair_codes, pair_ends
from matching.evaluation.lottery import Lottery
from matching.evaluation.wider import draw_wider
from matching.model import FULL, NO_VETO, PAIRS_IN_A_CHUNK, Scores, Vetoes, deterministic_matches
from matching.pipeline import Prepared

DEFAULT_SIZE, MOST_DRAWS, LAST_SEED = 400, 10_000, 999_999_999
_WRITTEN = re.compile(r"seed (\d{1,9}) size (\d{1,5}) merge (\d{1,5})(?: proof (\d{1,5}) from (\d{1,5}))?( wider)?")
_LISTED_BELOW_FLOOR = 20_000
VETOED = -1
"""The stratum of pairs that only a veto keeps apart. Those above it are known by their lowest scores."""
_EDGES = (0, 10, 100, 300, 1000, 3000, 4000, 5000, 6000, 7000, 8000, 9000, 9500, 9900, FULL)
"""The strata's lowest scores. They are close together at both ends, where a learned rule puts most pairs."""
_VETOED_FROM = 8000
_SHARE_OF_MERGES = 0.45
_THINNING = 0.1
_ONE_WIDER_IN = 5
_FIRST_DRAWS = 2
"""Every stratum gets this many before any gets more."""


@dataclass(frozen=True)
class Design:
    """All that must be kept of a sample. Given this and a run, the draws and their chances follow."""

    seed: int
    size: int
    merge: int
    """The merge threshold when it was first drawn, in points. It stays, so that moving a threshold costs no labels."""
    proof: int = 0
    """At least this many draws are spread evenly over the pairs that score `proof_from` or more."""
    proof_from: int = FULL
    wider: bool = False
    """Whether up to a fifth of the draws look for matches among the pairs that were never compared."""

    def __post_init__(self) -> None:
        for count in (self.size, self.proof or 1):
            if not 1 <= count <= MOST_DRAWS:
                raise InputError(f"A sample has from 1 to {MOST_DRAWS:,} pairs, not {count:,}.")
        if not 0 <= self.seed <= LAST_SEED:
            raise InputError(f"A seed is a whole number from 0 to {LAST_SEED:,}, not {self.seed:,}.")
        if not (0 < self.merge <= FULL and 0 < self.proof_from <= FULL):
            raise InputError("A sample's thresholds are from 0.0001 to 1.")

    def __str__(self) -> str:
        """The design as words and whole numbers for one cell, which no spreadsheet rewrites."""
        proof = f" proof {self.proof} from {self.proof_from}" if self.proof else ""
        return f"seed {self.seed} size {self.size} merge {self.merge}{proof}{' wider' * self.wider}"

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (found := _WRITTEN.fullmatch(" ".join(text.lower().split()))):
            raise InputError(f"{text!r} does not describe a sample. Restore the cell, or empty it.")
        seed, size, merge, proof, proof_from, wider = found.groups()
        return cls(int(seed), int(size), int(merge), int(proof or 0), int(proof_from or FULL), bool(wider))

    @property
    def aim(self) -> int:
        """The threshold that the sample is best able to judge."""
        return self.proof_from if self.proof else self.merge


@dataclass(frozen=True)
class Drawn:
    """A drawn sample, with the sizes of its strata.

    In both frames `score` is null for pairs that no threshold would merge: vetoed, below the floor, or never compared.
    """

    design: Design
    pairs: pl.DataFrame
    """left, right, score, stratum, place (in the stratum's draw) and chance. Any first part is a sample too."""
    sizes: pl.DataFrame
    """stratum, score and how many `pairs` the run has of them."""


def draw_sample(prepared: Prepared, candidates: CandidatePairs, scores: Scores, design: Design) -> Drawn:
    """Draw the sample that a design describes from a run."""
    lottery, floor = Lottery(prepared.records, design.seed), prepared.rules.thresholds.lowest_kept
    compared = _population(prepared, candidates, scores, lottery)
    if not (count := design.wider * design.size // _ONE_WIDER_IN):
        return draw_from(compared, design, floor)
    merges = compared.filter(~pl.col("vetoed"), pl.col("score") >= design.merge)
    wider = draw_wider(prepared, candidates, merges, lottery, count)
    drawn = draw_from(compared, replace(design, size=design.size - wider.height), floor)
    sizes = wider.select("stratum", "pairs").unique(maintain_order=True)
    wider = wider.with_columns(chance=pl.len().over("stratum") / pl.col("pairs")).drop("pairs")
    # The two kinds are spread evenly among each other, so that any first part has both.
    both = (one.with_columns(turn=(pl.int_range(pl.len()) + 0.5) / pl.len()) for one in (drawn.pairs, wider))
    pairs = pl.concat(both, how="diagonal_relaxed").sort("turn", maintain_order=True).drop("turn")
    return Drawn(design, pairs, pl.concat([drawn.sizes, sizes], how="diagonal_relaxed"))


def draw_from(pairs: pl.DataFrame, design: Design, floor: int) -> Drawn:
    """Draw a sample from pairs with the columns that `_population` gives."""
    edges, score = np.unique([*_EDGES, floor, design.merge]), pl.col("score")
    stratum = pl.Series(edges[np.searchsorted(edges, pairs["score"].to_numpy(), "right") - 1])
    pairs = pairs.with_columns(
        stratum=pl.when("vetoed", score >= max(floor, min(_VETOED_FROM, design.merge))).then(VETOED).otherwise(stratum),
        score=pl.when(~pl.col("vetoed"), score >= floor).then(score),
    )
    sizes = pairs.group_by("stratum", "score").agg(
        pairs=pl.col("sampling_weight").sum().round().cast(pl.Int64), listed=pl.len().cast(pl.Int64)
    )
    strata = sizes.group_by("stratum").agg(pl.col("pairs", "listed").sum()).sort("stratum")
    turns = _turns(design, *(strata[name].to_numpy() for name in ("stratum", "pairs", "listed")))
    first = (
        pairs.group_by("stratum")
        .agg(pl.col("left", "right", "score", "ticket").bottom_k_by("ticket", max(turns.height, 1)))
        .explode("left", "right", "score", "ticket")
        .sort("ticket")
        .with_columns(place=pl.int_range(pl.len()).over("stratum"))
    )
    drawn = (
        turns.join(first, ["stratum", "place"]).join(strata, "stratum").sort("turn", pl.col("ticket") % 1009, "ticket")
    )
    chance = pl.len().over("stratum") / pl.col("pairs")
    return Drawn(
        design,
        drawn.select("left", "right", "score", "stratum", "place", chance=chance),
        sizes.drop("listed").sort("stratum", "score"),
    )


def proof_draws(proof: Ints | int, sizes: Floats) -> Floats:
    """How many draws each stratum needs, along the last axis, for `proof` to be spread evenly over them."""
    return np.asarray(np.minimum(np.ceil(proof * sizes / np.maximum(sizes.sum(axis=-1, keepdims=True), 1)), sizes))


def _population(prepared: Prepared, candidates: CandidatePairs, scores: Scores, lottery: Lottery) -> pl.DataFrame:
    """The pairs to draw from: left, right, score, vetoed, ticket and sampling_weight.

    Below the floor only the lowest tickets are listed, with a sampling weight to match. Deterministic matches are
    listed as stars, as clustering reads them.
    """
    deterministic = deterministic_matches(candidates, prepared.normalised, [])
    vetoes = Vetoes(prepared.rules.vetoes, prepared.normalised).first(*pair_ends(deterministic))
    parts = (
        scores.kept.with_columns(sampling_weight=1.0),
        deterministic.with_columns(veto=vetoes, sampling_weight=1.0),
        _below_floor(prepared, candidates, scores, lottery),
    )
    pairs = pl.concat(
        part.select(
            "left", "right", pl.col("score").cast(pl.Int16), "sampling_weight", vetoed=pl.col("veto") != NO_VETO
        )
        for part in parts
    )
    return pairs.with_columns(ticket=lottery.tickets(*pair_ends(pairs)))


def _below_floor(prepared: Prepared, candidates: CandidatePairs, scores: Scores, lottery: Lottery) -> pl.DataFrame:
    """List and score the pairs below the floor that have the lowest tickets.

    The run's own sample of these cannot be used: it goes by row numbers, which every load shifts.
    """
    kept, count = np.sort(pair_codes(*pair_ends(scores.kept))), scores.compared - scores.kept.height
    listed, last = np.zeros((2, 0), np.int64), np.uint64(2**64 - 1)
    for left, right in candidates.shard(0, 1, PAIRS_IN_A_CHUNK) if count else ():
        early = np.array([left, right])[:, lottery.tickets(left, right) <= last]
        listed = np.hstack([listed, early[:, ~in_sorted(pair_codes(*early), kept)]])
        if listed.shape[1] > _LISTED_BELOW_FLOOR:
            tickets = lottery.tickets(*listed)
            last = np.partition(tickets, _LISTED_BELOW_FLOOR - 1)[_LISTED_BELOW_FLOOR - 1]
            listed = listed[:, tickets <= last]
    # Without its competing candidates a pair scores a little differently, which is close enough to stratify by.
    return prepared.scorer.score(*listed).with_columns(
        pl.col("score").clip(upper_bound=prepared.rules.thresholds.lowest_kept - 1),
        sampling_weight=count / max(listed.shape[1], 1),
    )


def _turns(design: Design, strata: Ints, sizes: Ints, listed: Ints) -> pl.DataFrame:
    """Allot the draws to the strata, giving each draw's stratum, place in it, and turn.

    It uses the Sainte-Laguë method, so a larger sample only adds to a smaller one.
    """
    owner, place = expand_counts(np.minimum(listed, max(design.size, design.proof)))
    shares = _shares(design.merge, strata, sizes)[owner]
    turn = np.where(place < _FIRST_DRAWS, place - _FIRST_DRAWS, (place + 0.5) / shares)
    taken = place < proof_draws(design.proof, np.where(strata >= design.proof_from, sizes, 0.0))[owner]
    taken[np.lexsort((-shares, turn))[: design.size]] = True
    return pl.DataFrame({"stratum": strata[owner], "place": place, "turn": turn}).filter(taken)


def _shares(merge: int, strata: Ints, sizes: Ints) -> Floats:
    """Each stratum's share of the draws: Neyman's allocation, by the variance expected before any answer is known.

    Among merges that grows slowly as the score falls. Below them, matches are taken to thin out a little faster than
    the square of a pair's rank, which gives each doubling of the rank a few draws less than the one before.
    """
    merging = strata >= merge
    above = merging * sizes * (1 + 2 * np.sqrt(1 - strata / FULL))
    order = np.argsort(np.where(strata == VETOED, merge // 2, strata), kind="stable")[::-1]
    ranks = np.cumsum((~merging * sizes)[order])[np.argsort(order)] + max(0.3 * sizes[merging].sum(), 30)
    below = (ranks - ~merging * sizes) ** -_THINNING - ranks**-_THINNING
    return np.asarray(
        _SHARE_OF_MERGES * above / (above.sum() or 1) + (1 - _SHARE_OF_MERGES) * below / (below.sum() or 1)
    )
