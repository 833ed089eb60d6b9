"""How many of the suggested relations are right, on invented people and companies whose relations are known."""

import argparse
from collections import Counter
from itertools import combinations

import polars as pl

import matching
from benchmarks.invented import InventedSet, invented_sets
from benchmarks.invented.companies import Company
from benchmarks.invented.people import Person
from benchmarks.invented.sets import Made
from matching.relations import RELATION_KINDS

OUTCOMES = RIGHT, OTHER_KIND, ONE_ENTITY, UNRELATED = "right", "related otherwise", "one entity", "unrelated"


def true_kinds(made: Made, one: int, other: int) -> set[str]:
    (group, ours), (its_group, theirs) = made[one], made[other]
    if isinstance(ours, Person):
        return {"household"} if ours.address == theirs.address else set()
    assert isinstance(ours, Company)
    kinds = {ours.kin} if group == its_group and ours.kin else set()
    return kinds | {"shared_account"} if ours.account and ours.account == theirs.account else kinds


def outcome(made: Made, one: int, other: int, kind: str) -> str:
    if one == other:
        return ONE_ENTITY
    kinds = true_kinds(made, one, other)
    return RIGHT if kind in kinds else OTHER_KIND if kinds else UNRELATED


def judged(invented: InventedSet) -> Counter[tuple[str, str]]:
    """Match a set with no rules or labels, and count its suggestions and its true relations by kind."""
    relations = matching.match(invented.tables, id_column="id", link=invented.link, relations=True).relations
    assert relations is not None
    ends = (pl.col(f"{side}_key").replace_strict(invented.truth) for side in ("left", "right"))
    counts, found = Counter[tuple[str, str]](), set()
    for one, other, kind in relations.select(*ends, "kind").rows():
        counts[kind, outcome(invented.made, one, other, kind)] += 1
        found.add((min(one, other), max(one, other), kind))
    groups: dict[int, list[int]] = {}
    for entity in sorted(set(invented.truth.values())):
        groups.setdefault(invented.made[entity][0], []).append(entity)
    for one, other in (pair for group in groups.values() for pair in combinations(group, 2)):
        for kind in true_kinds(invented.made, one, other) - {"shared_account"}:
            counts[kind, "true"] += 1
            counts[kind, "found"] += (one, other, kind) in found
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2, help="the rules for suggestions were written on the sets of 0")
    counts = Counter[tuple[str, str]]()
    for one in invented_sets(parser.parse_args().seed):
        if one.family in ("people", "companies") and "large" in one.name:
            counts += judged(one)
    print(f"| kind | suggested | {' | '.join(OUTCOMES)} | precision | recall |")
    for kind in RELATION_KINDS:
        row = [counts[kind, name] for name in OUTCOMES]
        recall = f"{counts[kind, 'found'] / counts[kind, 'true']:.2f}" if counts[kind, "true"] else ""
        print(f"| {kind} | {sum(row)} | {' | '.join(map(str, row))} | {row[0] / max(sum(row), 1):.3f} | {recall} |")


if __name__ == "__main__":
    main()
