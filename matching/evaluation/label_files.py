"""Read labelled pairs, and find their records."""

import polars as pl

from matching.cluster import DISTINCT, MATCH, UNSURE, refuse_contradictions
from matching.core import InputError
from matching.evaluation.samples import Design
from matching.io import Records, Table, find_column

LABEL_SPELLINGS = {
    **dict.fromkeys(["match", "same", "yes", "y", "true", "1", "1.0"], MATCH),
    **dict.fromkeys(["distinct", "different", "no", "n", "false", "0", "0.0"], DISTINCT),
    **dict.fromkeys(["unsure", "not sure", "u", "?"], UNSURE),
}
_SIDES = ("left", "right")
_YES = ["true", "yes", "y", "1", "1.0", "x"]


def find_labels(table: Table, records: Records) -> pl.DataFrame:
    """Labels by row number. Rows with no label are passed over, and labels that contradict each other are refused.

    The records that the table marks as removed are numbered after the last row, as `binding_labels` takes them.
    """
    names = _names(table, records)
    labels = _all_labels(table, names)
    refuse_contradictions(labels, names.height, lambda row: " ".join(names.row(row)[:2]).strip())
    # A stale label binds and teaches nothing, as an audit label does.
    return labels.select("left", "right", "label", origin=pl.when("stale").then(pl.lit("audit")).otherwise("origin"))


def find_drawn_labels(table: Table, records: Records) -> pl.DataFrame:
    """The labels that can judge a run: not stale, and of present records. Each has its `chance` of being drawn."""
    labels = _all_labels(table, _names(table, records))
    return labels.filter(~pl.col("stale"), pl.col("right") < len(records)).drop("stale")


def find_design(table: Table) -> Design | None:
    """The sample that the column `sample` describes. Of several, the one with most answers, and then the largest."""
    rows = pl.DataFrame({"sample": optional_column(table, "sample"), "answered": optional_column(table, "label") != ""})
    rows = rows.with_row_index("at").filter(pl.col("sample").str.contains("(?i)^seed"))
    designs = []
    for text, answers, at in (
        rows.group_by("sample").agg(pl.col("answered").sum(), pl.col("at").min()).sort("at").rows()
    ):
        try:
            designs.append((answers, Design.parse(text)))
        except InputError as error:
            raise InputError(f"{table.title}, {table.place(at)}: {error}") from None
    return max(designs, key=lambda one: (one[0], one[1].size, one[1].proof, one[1].seed), default=(0, None))[1]


def optional_column(table: Table, name: str) -> pl.Series:
    found = find_column(table.values.columns, name)
    return table.values[found].str.strip_chars() if found else pl.repeat("", table.values.height, eager=True)


def _names(table: Table, records: Records) -> pl.DataFrame:
    """The source, source_key and table of the records, and then of those that are missing and marked as removed.

    Only the mark tells a record that has gone from a key that was mistyped.
    """
    present = records.ids.select("source", "source_key", "table")
    marked = pl.concat(_named(table, side).filter(is_yes(table, f"{side}_removed")) for side in _SIDES)
    marked = marked.drop("at").unique(maintain_order=True).with_row_index("at")
    gone = marked.join(_fitting(marked, present), "at", "anti", maintain_order="left")
    # A key with no source means the record of that key, if another row says whose it is.
    gone = gone.filter((pl.col("named") != "") | pl.col("source_key").is_unique(), pl.col("source_key") != "")
    return pl.concat([present, gone.select(source="named", source_key="source_key", table="named")])


def _all_labels(table: Table, names: pl.DataFrame) -> pl.DataFrame:
    given = table.column("label", "the answers").str.strip_chars()
    label = given.str.to_lowercase().replace_strict(LABEL_SPELLINGS, default=None, return_dtype=pl.String)
    for at in (label.is_null() & (given != "")).arg_true().head(1):
        raise InputError(f"{table.title}, {table.place(at)}: the label {given[at]!r} is not match, distinct or unsure.")
    answered = label.is_not_null().arg_true()
    one, other = (_rows(table, side, answered, names) for side in _SIDES)
    for at in answered.filter(one == other).head(1):
        raise InputError(f"{table.title}, {table.place(at)}: both keys name the same record.")
    origin = optional_column(table, "origin").str.to_lowercase()
    labels = pl.select(
        left=pl.min_horizontal(one, other),
        right=pl.max_horizontal(one, other),
        label=label.gather(answered),
        origin=origin.gather(answered).replace("", "import"),
        chance=_chances(table).gather(answered),
        # Nobody compared an implied pair. Like a stale label it binds, and it neither teaches nor judges.
        stale=(is_yes(table, "stale") | (origin == "implied")).gather(answered),
        at=answered,
    )
    return _once(labels, table)


def _chances(table: Table) -> pl.Series:
    chance = optional_column(table, "chance").str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return pl.select(pl.when(chance.is_between(1e-12, 1)).then(chance)).to_series()


def is_yes(table: Table, name: str) -> pl.Series:
    return optional_column(table, name).str.to_lowercase().is_in(_YES)


def _named(table: Table, side: str) -> pl.DataFrame:
    keys = table.column(f"{side}_key", f"the {side} record's key").str.strip_chars()
    return pl.DataFrame({"source_key": keys, "named": optional_column(table, f"{side}_source")}).with_row_index("at")


def _fitting(named: pl.DataFrame, names: pl.DataFrame) -> pl.DataFrame:
    """Each line with the `row` of every record that it could mean."""
    found = named.join(names.with_columns(row=pl.int_range(pl.len())), "source_key")
    # A source column and a file's name can both stand for a record's source, the column first.
    fit = (
        pl.when(pl.col("named") == pl.col("source"))
        .then(0)
        .when((pl.col("named") == "") | (pl.col("named") == pl.col("table")))
        .then(1)
    )
    return found.filter(fit == fit.min().over("at")).sort("at")


def _rows(table: Table, side: str, answered: pl.Series, names: pl.DataFrame) -> pl.Series:
    named = _named(table, side)
    keys, found = named["source_key"], _fitting(named[answered], names)
    for at in named[answered].join(found, "at", "anti", maintain_order="left")["at"].head(1):
        source = named["named"][at]
        raise InputError(
            f"{table.title}, {table.place(at)}: no record has the key {keys[at]!r}"
            + (f" in the source {source!r}." if source else ".")
            + f" If that record has been removed, put yes in a column {side}_removed."
        )
    for at in found.filter(pl.col("at").is_duplicated())["at"].head(1):
        raise InputError(
            f"{table.title}, {table.place(at)}: the key {keys[at]!r} is in several sources. Say which in {side}_source."
        )
    return found["row"]


def _once(labels: pl.DataFrame, table: Table) -> pl.DataFrame:
    """Keep one label for each pair, and refuse a pair that has opposite ones.

    A firm answer outranks `unsure`, and a pair that was ever drawn for an audit stays an audit pair.
    """
    firm = labels.filter(pl.col("label") != UNSURE).with_columns(first=pl.col("at").first().over("left", "right"))
    for clash in firm.filter(pl.col("label") != pl.col("label").first().over("left", "right")).head(1).to_dicts():
        raise InputError(
            f"{table.title}, {table.place(clash['at'])}: this pair is labelled {clash['label']}, "
            f"but the opposite on {table.place(clash['first'])}."
        )
    ordered = labels.sort("left", "right", pl.col("label") == UNSURE, pl.col("origin") != "audit", "stale", "at")
    return ordered.unique(["left", "right"], keep="first", maintain_order=True).drop("at")
