"""Train the starting model on the public sets in ../shared and on invented ones.

python -m benchmarks.train                  writes the model that ships
python -m benchmarks.train --folds FOLDER   also writes one without each fold's families, for benchmarks.accuracy
"""

import argparse
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from benchmarks.labelled_sets import FOLDS, LabelledSet, fold_of, invented, public_folders, public_set
from benchmarks.train.examples import examples_of
from benchmarks.train.stages import first_stage, trained

_RECORDS_AS_ONE_FILE = 6_000


def training_sets() -> Iterator[LabelledSet]:
    """Every set, and the smaller ones that are linked also as one file, in which no source limits the matches."""
    for folder in public_folders():
        yield (labelled := public_set(folder))
        if labelled.link and len(labelled.truth) <= _RECORDS_AS_ONE_FILE:
            yield public_set(folder, "one-file")
    yield from invented()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--folds", type=Path)
    folder = parser.parse_args().folds
    if not public_folders():
        parser.error("The public sets are not in ../shared.")
    stages = [first_stage(examples_of(labelled)) for labelled in training_sets()]
    Path(str(files("matching.model.learned")), "starting_model.json").write_text(trained(stages))
    for fold in range(FOLDS if folder else 0):
        folder.mkdir(parents=True, exist_ok=True)
        others = [stage for stage in stages if fold_of(stage.examples.family) != fold]
        (folder / f"{fold}.json").write_text(trained(others))


if __name__ == "__main__":
    main()
