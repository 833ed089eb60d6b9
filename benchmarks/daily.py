"""How far nightly updates drift from a full run.

    python -m benchmarks.daily FILE.csv... [--link] [--nights 10]

It proposes rules for any files with an `id` column. Each night 1% of the records arrive and 0.25% leave.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

import matching
from matching import pipeline
from matching.cluster.labels import no_labels
from matching.incremental.records import Change
from matching.incremental.updates import apply_change
from matching.io.records import gather_records
from matching.io.table import Table
from matching.rules.ruleset import RuleSet


def full_run(rows: pl.DataFrame, rules: RuleSet) -> pipeline.Finished:
    prepared = pipeline.prepare(pipeline.gather(tables(rows), rules), rules)
    candidates, _ = pipeline.block(prepared)
    scores, pairs = pipeline.finish(prepared, candidates, [pipeline.score(prepared, candidates)])
    return pipeline.Finished(prepared, candidates, scores, pipeline.resolve(prepared, pairs, no_labels()))


def tables(rows: pl.DataFrame) -> list[Table]:
    return [Table.of(name, rows.filter(file=name).drop("file")) for name in rows["file"].dtype.categories]


def drift(files: list[Path], nights: int, *, link: bool) -> None:
    frames = [pl.read_csv(path, infer_schema=False).with_columns(file=pl.lit(path.stem)) for path in files]
    rows = pl.concat(frames, how="diagonal").cast({"file": pl.Enum([path.stem for path in files])})
    rows = rows.sample(fraction=1, shuffle=True, seed=1)
    arriving, leaving = rows.height // 100, rows.height // 400
    start, stop = 0, rows.height - nights * arriving
    rules = matching.match(tables(rows[:stop]), id_column="id", link=link).rules
    run = full_run(rows[:stop], rules)
    for night in range(1, nights + 1):
        gone = rows[start : start + leaving].select(pl.concat_str("file", "id", separator=" ")).to_series()
        names = run.prepared.records.ids.select(pl.concat_str("table", "source_key", separator=" ")).to_series()
        arrivals = gather_records(tables(rows[stop : stop + arriving]), rules.columns, rules.sources)
        change = Change(names.is_in(gone.implode()).to_numpy(), arrivals)
        run = apply_change(run, change, rules, lambda _: (no_labels(), np.zeros(0, np.int64))).run
        start, stop = start + leaving, stop + arriving
        if night in (1, nights):
            print(f"night {night}: {difference(run, full_run(rows[start:stop], rules))}")


def difference(updated: pipeline.Finished, full: pipeline.Finished) -> str:
    groups = pl.DataFrame({"updated": updated.resolved.clusters.cluster, "full": full.resolved.clusters.cluster})
    both = pl.len().over("updated", "full")
    moved = groups.filter((pl.len().over("updated") != both) | (pl.len().over("full") != both)).height
    one, other = (run.resolved.clusters.pairs.select("left", "right", "band") for run in (updated, full))
    bands = one.join(other, ["left", "right"], "full")
    rebanded = bands.filter(pl.col("band").ne_missing(pl.col("band_right"))).height
    return (
        f"{moved:,} of {groups.height:,} records ({moved / groups.height:.2%}) are in another entity, "
        f"and {rebanded:,} of {bands.height:,} pairs ({rebanded / bands.height:.2%}) in another band"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--link", action="store_true")
    parser.add_argument("--nights", type=int, default=10)
    arguments = parser.parse_args()
    drift(arguments.files, arguments.nights, link=arguments.link)


if __name__ == "__main__":
    main()
