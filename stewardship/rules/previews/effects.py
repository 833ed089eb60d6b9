"""The sample groups in which each rule of survivorship makes a difference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from matching.core import Ints
from matching.survivorship import FILLED_GAP, UNDECIDED, Golden, Members, Survivorship


@dataclass(frozen=True)
class Effect:
    setting: str
    """The rule's place in the settings."""
    title: str
    groups: list[int]
    """Each as its first row."""


def effects(settings: Survivorship, cluster: Ints, members: Members, golden: Golden) -> Iterator[Effect]:
    originals, survivors = members.records.values, golden.survivors
    values, groups = golden.values(originals), pl.Series(cluster)

    def effect(setting: str, title: str, columns: Sequence[str], found: pl.Series) -> Effect:
        return Effect(setting, f"{title}: {', '.join(columns)}", found.unique().sort().to_list())

    def changed(columns: Sequence[str]) -> pl.Series:
        differs = (values[name] != originals[name].gather(survivors["survivor"]) for name in members.named(columns))
        return survivors.filter(pl.any_horizontal(*differs))["group"]

    for at, condition in enumerate(settings.prefer):
        fails = members.judged_by(condition) & ~members.passes(condition)
        mixed = groups.filter(fails & groups.is_in(groups.filter(~fails).implode()))
        yield effect(f"prefer-{at}", "Prefer", condition.columns, mixed)
    if settings.fill_gaps:
        filled = golden.surviving_values.filter(strategy=FILLED_GAP)["group"]
        yield Effect("fill_gaps", "Fill gaps", filled.unique().sort().to_list())
    for at, name in enumerate(members.named(settings.never_fill)):
        real = members.real[name]
        blank = survivors["group"].filter(~real.gather(survivors["survivor"]))
        yield effect(f"never_fill-{at}", "Never fill", [name], groups.filter(real & groups.is_in(blank.implode())))
    for at, rule in enumerate(settings.values):
        yield effect(f"values-{at}", "Own rule", rule.columns, changed(rule.columns))
    for at, flag in enumerate(settings.flags):
        asked = golden.surviving_values.filter(pl.col("column").is_in(members.named(flag.columns)), strategy=UNDECIDED)
        yield effect(f"flags-{at}", "Flag", flag.columns, pl.concat([changed(flag.columns), asked["group"]]))
    for at, form in enumerate(settings.standard_forms):
        written = members.in_forms([form])
        rewritten = groups.filter(
            pl.select(pl.any_horizontal(*(written[c] != originals[c] for c in written))).to_series()
        )
        yield effect(f"standard_forms-{at}", "Standard form", form.columns, rewritten)
