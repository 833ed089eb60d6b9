from collections import Counter, defaultdict
from itertools import combinations
from random import Random

import jellyfish
import polars as pl
import pytest

from matching import pipeline
from matching.blocking.pair_sets import pair_set
from matching.core.errors import InputError
from tests.matching import references
from tests.matching.examples import by_pair, groups, prepare, rules, run

SEEDS = range(6)
MODES = pytest.mark.parametrize("mode", ["dedupe", "link"])


class Sample:
    """Records whose values need no cleaning, in the engine's order, and the pairs that passes give for them."""

    def __init__(self, seed, mode):
        random = Random(seed)
        self.link = mode == "link"
        self.source = sorted(["x", "y", *random.choices("xyz", k=random.randint(0, 45))])
        self.a = [references.phrase(random, "bko", 3) if random.random() < 0.9 else "" for _ in self.source]
        self.b = random.choices(["pp", "pq", "q", ""], k=len(self.source))
        self.rows = range(len(self.source))

    def found(self, *passes, shards=3):
        records = pl.DataFrame({"id": self.rows, "source": self.source, "a": self.a, "b": self.b})
        rule_set = rules(
            "compare: [{field: a}, {field: b}]",
            mode="link" if self.link else "dedupe",
            columns={"key": "id", "source": "source"},
            blocking={"passes": [{"name": str(at)} | one for at, one in enumerate(passes)], "merge_copies": False},
        )
        candidates, reports = pipeline.block(prepare(records, rule_set))
        chunks = [chunk for shard in range(shards) for chunk in candidates.shard(shard, shards, 7)]
        pairs = [pair for left, right in chunks for pair in zip(left.tolist(), right.tolist(), strict=True)]
        assert len(pairs) == len(set(pairs))
        assert len(passes) > 1 or reports[0].pairs == len(pairs)
        assert [len(pair_set(one.to_frame())) for one in candidates.pair_sets] == [
            len(one) for one in candidates.pair_sets
        ]
        return set(pairs)

    def allowed(self, pairs):
        return {(min(p), max(p)) for p in pairs if not (self.link and self.source[p[0]] == self.source[p[1]])}

    def sharing(self, keys):
        return self.allowed((i, j) for i, j in combinations(self.rows, 2) if keys[i] and keys[i] == keys[j])

    def in_block(self, rows, most, window):
        ordered = sorted(rows, key=lambda row: (self.a[row], self.b[row], row))
        return self.allowed(neighbours(ordered, window if len(rows) > most else len(rows)))


def neighbours(order, window):
    return [(row, other) for at, row in enumerate(order) for other in order[at + 1 : at + 1 + window]]


def rarest_shared_word(value, values):
    holders = Counter(word for other in values for word in set(other.split()))
    return min(((holders[word], word) for word in value.split() if holders[word] > 1), default=None)


TAKES = {
    "whole": lambda value, _: value,
    "prefix": lambda value, _: value[:4],
    "first_letter": lambda value, _: value[:1],
    "soundex": lambda value, _: jellyfish.soundex(value.replace(" ", "")),
    "metaphone": lambda value, _: [jellyfish.metaphone(word) or word for word in value.split()],
    "rare_token": rarest_shared_word,
}


@MODES
@pytest.mark.parametrize("take", TAKES)
def test_a_key_pass_pairs_the_records_that_share_every_part(mode, take):
    for sample in (Sample(seed, mode) for seed in SEEDS):
        parts = [TAKES[take](value, sample.a) for value in sample.a]
        keys = [a and b and (a, b) for a, b in zip(parts, sample.b, strict=True)]
        assert sample.found({"key": [{"field": "a", "take": take}, "b"]}) == sample.sharing(keys)


@MODES
def test_an_oversized_block_is_sorted_by_its_values_and_windowed(mode):
    for sample in (Sample(seed, mode) for seed in SEEDS):
        blocks = [[row for row in sample.rows if sample.b[row] == key] for key in set(sample.b) - {""}]
        expected = set().union(*(sample.in_block(rows, 6, 2) for rows in blocks))
        assert sample.found({"key": "b", "max_block": 6, "window": 2}) == expected


@MODES
def test_a_window_pass_pairs_each_record_with_the_next_few(mode):
    for sample in (Sample(seed, mode) for seed in SEEDS):
        keyed = [row for row in sample.rows if sample.a[row] and sample.b[row]]
        order = sorted(keyed, key=lambda row: (sample.a[row], sample.b[row]))
        found = sample.found({"method": "window", "key": ["a", "b"], "window": 3})
        assert found == sample.allowed(neighbours(order, 3))
        assert len(found) <= len(sample.rows) * 3


@MODES
@pytest.mark.parametrize("most", [3, 500])
def test_a_suffix_pass_pairs_records_that_share_an_ending_and_splits_oversized_blocks(mode, most):
    for sample in (Sample(seed, mode) for seed in SEEDS):
        keys, blocks, expected = [value.replace(" ", "") for value in sample.a], defaultdict(list), set()
        for row, key in enumerate(keys):
            for suffix in {key, *(key[at:] for at in range(len(key) - 1))} - {""}:
                blocks[suffix].append(row)
        for suffix, rows in blocks.items():
            staying = rows if len(rows) <= most else [row for row in rows if keys[row] == suffix]
            expected |= sample.in_block(staying, most, 1)
        settings = {"method": "suffix", "key": "a", "min_suffix": 2, "max_block": most, "window": 1}
        assert sample.found(settings) == expected


@MODES
def test_a_nearest_pass_pairs_records_that_have_any_part_of_its_key(mode):
    for sample in (Sample(seed, mode) for seed in SEEDS):
        found = sample.found({"method": "nearest", "key": ["a", "b"], "neighbours": 50})
        assert found >= sample.sharing(sample.a) | sample.sharing(sample.b)
        assert all(sample.a[row] or sample.b[row] for pair in found for row in pair)


@MODES
def test_the_pairs_of_several_passes_are_united(mode):
    passes = [{"method": "suffix", "key": "a", "min_suffix": 3}, {"key": "b"}, {"method": "window", "key": "a"}]
    for sample in (Sample(seed, mode) for seed in SEEDS):
        expected = set().union(*map(sample.found, passes))
        assert sample.found(*passes) == sample.found(*passes[::-1], shards=1) == expected


@MODES
def test_without_a_pass_all_pairs_are_compared(mode):
    for sample in (Sample(seed, mode) for seed in SEEDS):
        assert sample.found() == sample.allowed(combinations(sample.rows, 2))


def test_without_a_pass_the_user_is_warned():
    warnings = run("id,a / 1,x / 2,y / 3,z", "compare: [{field: a}]").summary["warnings"]
    assert "no blocking pass, so all 3 pairs" in warnings[0]


@pytest.mark.parametrize(
    ("kind", "part", "values"),
    [
        ("postcode", "outward", "M3 4AE,M3 9ZZ,M34 1AA"),
        ("email", "domain", "a@kiln.example,b@KILN.example,a@loom.example"),
        ("date", "year", "1980-01-31,25 Dec 1980,1981-01-31"),
    ],
)
def test_a_key_can_be_a_part_of_a_field(kind, part, values):
    records = pl.DataFrame({"id": [1, 2, 3], "f": values.split(","), "same": ["x"] * 3})
    blocking = {"passes": [{"name": "p", "key": f"f.{part}"}]}
    result = run(records, "compare: [{field: same}]", fields={"f": kind, "same": "text"}, blocking=blocking)
    assert groups(result) == "1 2 | 3"


def one_block(size, **blocking):
    records = pl.DataFrame({"id": range(size), "key": ["k"] * size, "name": [f"n{at}" for at in range(size)]})
    blocking = {"passes": [{"name": "by key", "key": [{"field": "key"}]}], **blocking}
    return run(records, "compare: [{field: name, method: exact}]", blocking=blocking).summary


@pytest.mark.parametrize(("size", "pairs"), [(10, 45), (100, 4_950), (500, 124_750)])
def test_a_block_has_n_times_n_minus_one_halves_pairs(size, pairs):
    summary = one_block(size)
    assert summary["passes"][0]["pairs"] == summary["candidate_pairs"] == pairs


def test_an_oversized_block_is_reported_by_its_key():
    summary = one_block(501)
    assert summary["passes"][0]["largest_blocks"] == [{"key": "k", "records": 501, "pairs": 125_250, "oversized": True}]
    assert summary["candidate_pairs"] == 501 * 20 - 20 * 21 // 2
    assert "501 records share the key 'k'" in summary["warnings"][0]


def test_too_many_pairs_are_refused_before_any_is_compared():
    with pytest.raises(InputError, match=r"45 pairs, and blocking\.max_pairs is 44\. Narrow the pass 'by key'"):
        one_block(10, max_pairs=44)


def test_each_pass_reports_its_pairs_its_keyless_records_and_the_matches_that_only_it_found():
    result = run(
        "id,name,a,b / 1,x,p,q / 2,X,p,q / 3,y,r, / 4,Y,r, / 5,z,r,",
        "{compare: [{field: name}], blocking: {passes: [{name: a, key: [{field: a}]}, {name: b, key: [{field: b}]}]}}",
    )
    figures = [(one["pairs"], one["records_without_key"], one["matches_only_here"]) for one in result.summary["passes"]]
    assert figures == [(4, 0, 1), (1, 3, 0)]
    assert list(by_pair(result, "score")) == ["1 2", "3 4"]
