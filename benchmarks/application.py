"""How long the application's answers take on one file: the editor's panels, a decision, and a refit.

    python benchmarks/application.py FILE.csv --key id

It works in a scratch data folder on SQLite, and performs the workers' steps in this process.
"""

import argparse
import os
import statistics
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

import django

_ANSWERS = 20


def seconds(work: Callable[[], object]) -> float:
    started = perf_counter()
    result = work()
    assert getattr(result, "status_code", 200) < 400
    return perf_counter() - started


def measure(path: Path, key: str) -> None:
    from stewardship.pipeline.decisions import apply_decisions
    from stewardship.review.teaching import refit
    from tests.stewardship.rules.forms import edit, press
    from tests.stewardship.scene import Scene, work

    scene = Scene()
    print(f"load and propose: {seconds(partial(scene.load, path.read_bytes(), path.stem, key)):.1f} s")
    print(f"run: {seconds(scene.run):.1f} s")

    def panels(after: str, *questions: str) -> None:
        for question in questions:
            asking = partial(scene.owner.get, scene.url("rules-answer", question), {"value": "Ann O'Neil"})
            print(f"{question}, {after}: {seconds(asking):.2f} s")

    panels("first opened", "columns", "value", "passes", "pair", "bands", "group", "warnings")
    edit(scene, "blocking", {"blocking-passes-0-key-0-take": "metaphone"})
    panels("after changing a pass", "passes", "pair", "warnings")
    press(scene, "fields", "placeholder", scene.campaign.latest_rule_set().rules.fields[0].read_from[0], "someone")
    panels("after adding a placeholder", "columns", "passes", "pair", "group")
    press(scene, "matching", "remove", "rules-0-compare-1")
    panels("after removing a comparison", "pair")

    scene.steward.post(scene.url("start-teaching"))
    print(f"start teaching: {seconds(work):.1f} s")
    times: dict[str, list[float]] = {"answer to next pair": [], "entities rebuilt": [], "refit": []}
    for turn in range(_ANSWERS):
        # A round would end early if the model settled.
        scene.steward.post(scene.url("start-teaching"), {"more": ""})
        question = scene.ask(page="teaching")
        # Only the time is of interest here, so the answers just alternate.
        answer = partial(scene.answer, question, ("match", "distinct")[turn % 2])
        steps = (answer, partial(apply_decisions, scene.campaign), partial(refit, scene.campaign))
        for taken, step in zip(times.values(), steps, strict=True):
            taken.append(seconds(step))
    for name, taken in times.items():
        print(f"{name}, median of {_ANSWERS}: {statistics.median(taken):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--key", default="", help="the key column")
    arguments = parser.parse_args()
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
    with tempfile.TemporaryDirectory() as home:
        scratch = {"STEWARDSHIP_HOME": home, "STEWARDSHIP_HOSTS": "testserver", "DATABASE_URL": "", "REDIS_URL": ""}
        os.environ.update(scratch, DJANGO_SETTINGS_MODULE="stewardship.settings")
        django.setup()
        from django.core.management import call_command

        call_command("migrate", verbosity=0)
        measure(arguments.file, arguments.key)


if __name__ == "__main__":
    main()
