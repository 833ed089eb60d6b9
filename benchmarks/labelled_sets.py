"""The sets with a known truth: the public ones beside the checkout, and the invented ones."""

import importlib
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

import polars as pl

import matching
from benchmarks.invented import invented_sets
from matching.io import Table

SHARED = Path(__file__).resolve().parents[2] / "shared"
FOLDS = 5
_FAMILIES = {
    "autofj": ("autofj-",),
    "citations": ("dblp-", "cora"),
    "generated people": ("febrl", "splink-fake", "splink-historical", "rldata", "census-winkler"),
    "generated masters": ("two-erps", "crm-and-shop"),
    "products": ("abt-buy", "amazon-google"),
    "pseudopeople": ("pseudopeople-",),
}
"""Sets that have a source or a generator in common, by how their names start. Any other set is a family of its own."""


@dataclass(frozen=True)
class LabelledSet:
    name: str
    family: str
    tables: list[Table]
    link: bool
    truth: dict[str, str]
    """Each record's entity, by its `id`."""


def public_folders() -> list[Path]:
    return sorted(truth.parent for truth in SHARED.glob("*sets/*/truth.csv"))


def family_of(folder: Path) -> str:
    return next((family for family, starts in _FAMILIES.items() if folder.name.startswith(starts)), folder.name)


def fold_of(family: str) -> int | None:
    """The fold that leaves a family out of training. The invented sets are in none."""
    families = list(dict.fromkeys([*_FAMILIES, *map(family_of, public_folders())]))
    return families.index(family) % FOLDS if family in families else None


def tool(name: str) -> ModuleType:
    """One of the measuring tools that come with the public sets."""
    sys.path.append(str(SHARED / "tools"))
    sys.dont_write_bytecode = True
    return importlib.import_module(name)


def public_set(folder: Path, form: str = "plain") -> LabelledSet:
    """A public set in one of the forms of `accuracy.py`."""
    with TemporaryDirectory() as scratch:
        arguments = tool("accuracy").inputs(folder, Path(scratch), form)
        tables = [matching.read_table(path) for path in arguments if isinstance(path, Path)]
    truth = dict(pl.read_csv(folder / "truth.csv", infer_schema=False).select("id", "entity").rows())
    return LabelledSet(folder.name, family_of(folder), tables, "--link" in arguments, truth)


def invented() -> Iterator[LabelledSet]:
    for one in invented_sets():
        tables = [Table.of(name, frame) for name, frame in one.tables.items()]
        truth = {key: str(entity) for key, entity in one.truth.items()}
        yield LabelledSet(one.name, f"invented {one.family}", tables, one.link, truth)
