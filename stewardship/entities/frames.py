"""Stored values as frames: those of record versions, and those of golden records."""

from collections.abc import Collection, Sequence

import polars as pl

from stewardship.runs.models import Run
from stewardship.sources.models import RecordVersion
from stewardship.sources.tables import stored_tables
from stewardship.storage.rows import narrowed

_SURVIVING = pl.List(pl.Struct({"column": pl.String, "value": pl.String}))


def version_values(run: Run, versions: Collection[int], columns: Sequence[str]) -> pl.DataFrame:
    """The values of some versions in some of a run's columns, in the order of `versions`. Unknown ones are blank."""
    wanted = pl.Series("version", versions, pl.Int64).to_frame()
    ids, parts = [wanted["version"].clear()], [pl.DataFrame(schema=dict.fromkeys(columns, pl.String))]
    queries = narrowed(RecordVersion.objects.all(), "pk", wanted["version"].unique())
    for stored in stored_tables(run.ordered_loads(), queries) if wanted.height else []:
        values = stored.table.values
        own = {ours: values[theirs] for theirs, ours in run.shared_names[stored.table.name].items() if theirs in values}
        blank = pl.repeat("", values.height, eager=True)
        ids.append(stored.ids["version"])
        parts.append(pl.DataFrame({column: own.get(column, blank) for column in columns}))
    rows = wanted.join(pl.concat(ids).to_frame().with_row_index("row"), "version", "left", maintain_order="left")
    return pl.DataFrame(column.gather(rows["row"]).fill_null("") for column in pl.concat(parts))


def with_surviving_values(survivors: pl.DataFrame, surviving_values: pl.Series) -> pl.DataFrame:
    """Golden values, from the survivors' own and the golden rows' JSON."""
    rows = surviving_values.to_frame("entry").with_row_index("row").filter(pl.col("entry") != "")
    if rows.is_empty():
        return survivors
    entries = rows.with_columns(pl.col("entry").str.json_decode(_SURVIVING)).explode("entry").unnest("entry")
    last = entries.filter(pl.col("column").is_in(survivors.columns)).unique(["row", "column"], keep="last")
    for (column,), own in last.sort("row").partition_by("column", as_dict=True).items():
        survivors = survivors.with_columns(survivors.get_column(str(column)).clone().scatter(own["row"], own["value"]))
    return survivors
