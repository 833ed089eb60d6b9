"""Each public set's figures, from a starting model that was trained without the set's family.

    python -m benchmarks.train --folds /tmp/folds
    python -m benchmarks.accuracy /tmp/folds [--labels 20 --batch 5] [--threshold default] [--form blind] [SET...]

It is ../shared/tools/accuracy.py, with the `match` command called in this process so that its model can be replaced.
"""

import argparse
import io
import statistics
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any
from unittest.mock import patch

from django.conf import settings
from django.core.management import call_command, load_command_class

from benchmarks.labelled_sets import SHARED, family_of, fold_of, tool
from matching import local, pipeline
from matching.model.learned import starting

_FIGURES = ("precision", "recall", "f1", "reach", "queue")


def once(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function that keeps giving its first result."""
    results = []

    def first(*given: Any, **named: Any) -> Any:
        if not results:
            results.append(function(*given, **named))
        return results[0]

    return first


def measure(folder: Path, folds: Path, **options: Any) -> dict[str, float]:
    """Every round of questions has the same proposal and feature matrix, and only the last one's scores are read."""
    model = starting.StartingModel.parse((folds / f"{fold_of(family_of(folder))}.json").read_text())
    accuracy, score, first_scores = tool("accuracy"), pipeline.score, once(pipeline.score)

    def run(command: str, *arguments: object) -> None:
        with patch.object(pipeline, "score", first_scores if "--ask" in arguments else score):
            call_command(load_command_class("stewardship.commands", command), *map(str, arguments))

    with (
        patch.object(starting, "starting_model", lambda: model),
        patch.object(local, "propose", once(local.propose)),
        patch.object(pipeline, "feature_matrix", once(pipeline.feature_matrix)),
        patch.object(accuracy.product, "run", run),
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
    ):
        return accuracy.measure(folder, **options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folds", type=Path)
    parser.add_argument("sets", nargs="*")
    parser.add_argument("--labels", type=int, default=0)
    parser.add_argument("--batch", type=int, default=10)
    parser.add_argument("--threshold", default="0.5")
    parser.add_argument("--form", default="plain")
    options = vars(parser.parse_intermixed_args())
    names = options.pop("sets") or sorted(folder.name for folder in (SHARED / "datasets").iterdir() if folder.is_dir())
    settings.configure(USE_I18N=False)
    print(f"{'':26}", *(f"{name:>9}" for name in _FIGURES))
    results = {}
    for name in names:
        results[name] = measure(SHARED / "datasets" / name, **options)
        print(f"{name:26}", *(f"{results[name][figure]:9.3f}" for figure in _FIGURES), flush=True)
    merged = {name: one for name, one in results.items() if one["largest_group"] > 1}
    for title, pooled in (("mean", statistics.mean), ("least", min)):
        over = [merged if figure == "precision" else results for figure in _FIGURES]
        figures = (pooled([one[f] for one in sets.values()] or [0]) for f, sets in zip(_FIGURES, over, strict=True))
        print(f"{title:26}", *(f"{figure:9.3f}" for figure in figures))
    if len(merged) < len(results):
        print("Nothing merged, so there is no precision:", *sorted(results.keys() - merged.keys()))


if __name__ == "__main__":
    main()
