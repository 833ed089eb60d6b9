"""The starting model, which ships as data. `python -m benchmarks.train` trains it again."""

import json
from dataclasses import dataclass
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from typing import Self

import numpy as np

from matching.model.learned.adaptation import ADAPTED
from matching.model.learned.context import CONTEXT
from matching.model.learned.features import FEATURES
from matching.model.learned.network import Network

INPUTS = {"alone": FEATURES, "among_neighbours": FEATURES | CONTEXT, "adapted": FEATURES | CONTEXT | ADAPTED}
"""The stages, each with the features that it reads."""


@dataclass(frozen=True)
class StartingModel:
    alone: Network
    among_neighbours: Network
    adapted: Network
    digest: str

    @classmethod
    def parse(cls, text: str) -> Self:
        stages = json.loads(text)
        if [stages[name]["features"] for name in INPUTS] != [list(names) for names in INPUTS.values()]:
            raise ValueError("The starting model was trained on other features. Train it again.")
        alone, among_neighbours, adapted = (
            Network(**{part: np.array(numbers) for part, numbers in stages[name]["network"].items()}) for name in INPUTS
        )
        return cls(
            alone, among_neighbours, adapted, "s" + blake2b(json.dumps(stages).encode(), digest_size=6).hexdigest()
        )


@cache
def starting_model() -> StartingModel:
    return StartingModel.parse(files("matching.model.learned").joinpath("starting_model.json").read_text("utf-8"))
