"""Properties that hold for any records: here, small crowds of near-alike ones with labels, vetoes and copies."""

from functools import cache
from itertools import combinations
from random import Random

import polars as pl
import pytest

import matching
from matching import pipeline
from matching.cluster.labels import LABEL_COLUMNS
from matching.io.records import gather_records
from matching.io.table import Table
from matching.results.frames import memberships
from tests.matching import references
from tests.matching.examples import prepare, rules

SEEDS = pytest.mark.parametrize("seed", range(24))
RULES = """
columns: {key: id, source: source, created: created}
fields: {name: company_name, city: text, tax: identifier, code: {type: identifier, on_placeholder: exclude_record}}
blocking:
  express_key: code
  passes:
    - {name: start, key: [{field: name, take: prefix, length: 2}], max_block: 8, window: 4}
    - {name: nearest, method: nearest, key: name, neighbours: 2}
compare: [{field: name, method: levenshtein, weight: 4}, {field: city, missing: ignore}]
vetoes: [{field: tax, method: levenshtein, max_distance: 1}]
thresholds: {merge: 0.8, review: 0.7}
survivorship: {fill_gaps: true, values: [{columns: name, strategies: [most_frequent, most_recent]}]}
"""


class Crowd:
    def __init__(self, seed):
        random = Random(seed)
        rows = [
            {
                "id": str(at),
                "source": source,
                "name": random.choice(["bbbb", "kkkk", "mmmm", "rrrr"]) + "".join(random.choices("ao", k=2)),
                "city": random.choice(["york", "york", "hull", ""]),
                "tax": random.choice(["", "", "", "t11", "t12", "t22"]),
                "code": random.choice([""] * 20 + ["c1", "c2", "TEST"]),
                "created": random.choice(["", "01/02/2020", "02/01/2020"]) if at else "01/25/2020",
            }
            for at, source in enumerate(sorted(["x", "y", *random.choices("xyz", k=38)]))
        ]
        for at in random.sample(range(1, 40), 6):
            rows[at] = random.choice(rows) | {"id": str(at), "source": rows[at]["source"]}
        truth = {at: (row["name"][0], random.randrange(2)) for at, row in enumerate(rows)}
        alike = [(a, b) for a, b in combinations(range(40), 2) if truth[a][0] == truth[b][0]]
        answers = [(a, b, "match" if truth[a] == truth[b] else "distinct", "") for a, b in random.sample(alike, seed)]
        self.rows, self.labels = rows, pl.DataFrame(answers, LABEL_COLUMNS, orient="row")
        self.rules = rules(RULES, mode="link" if seed % 3 == 2 else "dedupe", grouping={"support": seed % 2 / 2})
        self.prepared = prepare(pl.DataFrame(rows), self.rules)
        self.candidates, _ = pipeline.block(self.prepared)
        self.scores, self.pairs = self.scored(1)
        self.resolved = pipeline.resolve(self.prepared, self.pairs, self.labels)

    def scored(self, shards):
        scores = [pipeline.score(self.prepared, self.candidates, shard, shards) for shard in range(shards)]
        return pipeline.finish(self.prepared, self.candidates, scores[::-1])


crowd = cache(Crowd)


@SEEDS
def test_any_number_of_shards_gives_the_same_scores(seed):
    whole = crowd(seed)
    scores, pairs = whole.scored(2 + seed % 5)
    assert pairs.equals(whole.pairs)
    assert scores.kept.equals(whole.scores.kept)
    assert scores.compared == whole.scores.compared


@pytest.mark.parametrize("seed", range(0, 24, 4))
def test_any_row_order_gives_the_same_result(seed):
    given = crowd(seed)
    labels = given.labels.select(left_key="left", right_key="right", label="label")
    one, other = (
        matching.match(
            pl.DataFrame(given.rows).sample(fraction=1, shuffle=True, seed=order),
            given.rules,
            labels=labels.sample(fraction=1, shuffle=True, seed=order),
        )
        for order in (1, 2)
    )
    for name in ("golden", "pairs", "review", "origins"):
        assert getattr(one, name).equals(getattr(other, name))
    assert one.crosswalk.drop("run_at", "entity_since").equals(other.crosswalk.drop("run_at", "entity_since"))


@SEEDS
def test_labels_always_hold(seed):
    given = crowd(seed)
    group = given.resolved.clusters.cluster
    assert [group[a] == group[b] for a, b, *_ in given.labels.rows()] == (given.labels["label"] == "match").to_list()


@SEEDS
def test_only_labels_break_a_veto_or_the_one_to_one_limit(seed):
    given = crowd(seed)
    group, rows = given.resolved.clusters.cluster, given.rows
    matches = given.labels.filter(label="match")["left", "right"].rows()
    joined_by_labels = references.connected(range(40), matches)
    for a, b in combinations(range(40), 2):
        if group[a] != group[b]:
            continue
        if given.rules.link and rows[a]["source"] == rows[b]["source"]:
            assert any({a, b} <= members for members in joined_by_labels)
        if {rows[a]["tax"], rows[b]["tax"]} == {"t11", "t22"}:
            taxes = [
                {rows[at]["tax"] for at in members} for members in joined_by_labels if group[min(members)] == group[a]
            ]
            assert any({"t11", "t22"} <= held for held in taxes)


@SEEDS
def test_groups_are_held_together_by_merging_pairs_and_labels(seed):
    given = crowd(seed)
    group, pairs = given.resolved.clusters.cluster, given.pairs.filter(pl.col("score") >= 8_000)
    edges = pairs["left", "right"].rows() + given.labels.filter(label="match")["left", "right"].rows()
    reachable = references.connected(range(40), edges)
    assert all(any({row, group[row]} <= members for members in reachable) for row in range(40))
    merged = given.resolved.clusters.pairs.filter(pl.col("band") == "merge", pl.col("label").ne_missing("distinct"))
    assert (group[merged["left"]] == group[merged["right"]]).all()


def described(prepared, resolved):
    """Each record's survivor, golden values and reason, and each pair's band, all by key."""
    keys = prepared.records.ids["source_key"]
    members = memberships(resolved, keys.gather(resolved.golden.survivors["survivor"]))
    members = members.select("entity_id", "score", "rule", partner=keys.gather(members["partner"]), key=keys)
    pairs = resolved.clusters.pairs
    pairs = pairs.select("band", "held", left=keys.gather(pairs["left"]), right=keys.gather(pairs["right"]))
    return {*members.rows(), *pairs.rows(), *resolved.golden.values(prepared.records.values).rows()}


@SEEDS
def test_resolving_each_connected_component_alone_gives_the_full_result(seed):
    given, found = crowd(seed), set()
    edges = given.pairs["left", "right"].rows() + given.labels.filter(label="match")["left", "right"].rows()
    for members in map(sorted, references.connected(range(40), edges)):
        settled = given.prepared.rules
        table = Table.of("records", pl.DataFrame([given.rows[row] for row in members]))
        prepared = pipeline.prepare(gather_records([table], settled.columns, settled.sources), settled)
        place = pl.col("left", "right").replace_strict(members, list(range(len(members))), return_dtype=pl.Int64)
        pairs, labels = (
            frame.filter(pl.col("left").is_in(members), pl.col("right").is_in(members)).with_columns(place)
            for frame in (given.pairs, given.labels)
        )
        found |= described(prepared, pipeline.resolve(prepared, pairs, labels))
    assert found == described(given.prepared, given.resolved)
