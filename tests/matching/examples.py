"""Records and rule sets written in a line or two, and results read back as plain Python."""

import csv
import io
import re

import polars as pl
import yaml

import matching
from matching import pipeline
from matching.io.table import Table
from matching.rules.checks import checked_rules


def frame(text):
    """Rows of CSV, parted by line ends or by ` / `."""
    header, *rows = csv.reader(io.StringIO("\n".join(map(str.strip, re.split(r"\n| / ", text.strip())))))
    return pl.DataFrame(rows, schema=dict.fromkeys(header, pl.String), orient="row")


def rules(text="", **settings):
    """Unless they are given, fields are the text fields that the rules name, and the key column is `id`."""
    settings = {"columns": {"key": "id"}} | (yaml.safe_load(text) or {}) | settings
    if "compare" in settings:
        settings["rules"] = [{"name": "alike", "compare": settings.pop("compare")}]
    if "fields" not in settings:
        settings["fields"] = dict.fromkeys(re.findall(r"'field': '(\w+)", str(settings)), "text")
    if isinstance(settings["fields"], dict):
        settings["fields"] = [
            {"name": name} | ({"type": given} if isinstance(given, str) else given)
            for name, given in settings["fields"].items()
        ]
    return checked_rules(settings)


def run(records, text="", *, labels=None, previous=None, **settings):
    """`records` is CSV, a frame, or either by source. `labels` is as `1,2,match / 2,3,distinct`."""
    labels = labels and frame(f"left_key,right_key,label / {labels}")
    return matching.match(tables(records), rules(text, **settings), labels=labels, previous=previous)


def tables(records):
    sources = records if isinstance(records, dict) else {"records": records}
    return [Table.of(name, frame(rows) if isinstance(rows, str) else rows) for name, rows in sources.items()]


def prepare(records, rule_set):
    return pipeline.prepare(pipeline.gather(tables(records), rule_set), rule_set)


def groups(result):
    """As `1 2 | 3`."""
    members = result.crosswalk.group_by("entity_id", maintain_order=True).agg("source_key")["source_key"]
    return " | ".join(" ".join(keys) for keys in members)


def by_pair(result, column):
    return {f"{left} {right}": value for left, right, value in result.pairs["left_key", "right_key", column].rows()}


def entities(result):
    return dict(result.crosswalk["source_key", "entity_id"].rows())
