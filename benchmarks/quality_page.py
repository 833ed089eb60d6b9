"""How long the quality page takes with many labels, and their import and export.

    python -m benchmarks.quality_page --labels 100000

It works on made-up suppliers in a scratch data folder on SQLite, and performs the workers' steps in this process.
"""

import argparse
import os
import random
import statistics
import tempfile
from collections.abc import Callable
from time import perf_counter, process_time

import django

_REQUESTS = 15
_RULES = """
fields: [{name: name, type: company_name}, {name: street, type: street}, {name: postcode}]
blocking: {passes: [{name: postcode, key: postcode}, {name: name, key: name}]}
rules:
  - name: name and street
    compare: [{field: name, method: levenshtein, weight: 2}, {field: street, method: levenshtein}]
thresholds: {merge: 0.9, review: 0.6}
"""


def timed(name: str, work: Callable[[], object], times: int = 1, before: Callable[[], object] = int) -> None:
    """Print the median wall time and processor time, since a busy machine stretches only the first."""
    taken = []
    for _ in range(times):
        before()
        started = perf_counter(), process_time()
        assert getattr(work(), "status_code", 200) < 400
        taken.append((perf_counter() - started[0], process_time() - started[1]))
    wall, processor = (1000 * statistics.median(kind) for kind in zip(*taken, strict=True))
    print(f"{name:44}{wall:>9,.0f} ms{processor:>9,.0f} ms of processor time", flush=True)


def measure(count: int, sample: int) -> None:
    from stewardship.commands.demo import made_up_suppliers
    from tests.stewardship.quality.audited import answer_sample, check, draw, page
    from tests.stewardship.scene import Scene, work

    suppliers = made_up_suppliers(max(count // 10, 500)).drop("id", "source").with_row_index("id", 1).cast({"id": str})
    entity = dict(suppliers.select("id", "entity").iter_rows())

    def verdict(one: str, other: str) -> str:
        return "match" if entity[one] == entity[other] else "distinct"

    scene = Scene()
    scene.use(_RULES)
    scene.matched(suppliers.drop("entity").write_csv(), _RULES)
    draw(scene, sample)
    answer_sample(scene, verdict)

    # The pairs that stewards would meet come first, but for some to answer below, and random ones make up the number.
    labelled = set(scene.campaign.labels.values_list("left__key", "right__key"))
    banded = scene.campaign.publication.pairs().order_by("left", "right").values_list("left__key", "right__key")
    pairs, keys, rng = dict.fromkeys(banded), list(entity), random.Random(1)
    while len(pairs.keys() | labelled) < count + _REQUESTS:
        pairs |= dict.fromkeys(tuple(sorted(rng.sample(keys, 2), key=int)) for _ in range(1000))
    answers = [(*pair, verdict(*pair)) for pair in pairs if pair not in labelled]
    later, answers = answers[:_REQUESTS], answers[_REQUESTS:][: count - len(labelled)]
    file, checked = "left_key,right_key,label\n" + "\n".join(map(",".join, answers)), []
    timed(f"check an import of {len(answers):,}", lambda: checked.append(check(scene, file).context["report"]))
    timed("confirm it", lambda: check(scene, file, token=checked[0].token))
    timed("a worker applies it", work)
    page(scene)
    work()

    print(f"{scene.campaign.labels.count():,} labels of {suppliers.height:,} records; pages are medians of {_REQUESTS}")
    timed("quality page", lambda: page(scene), _REQUESTS)
    timed("quality page, after each new answer", lambda: page(scene), _REQUESTS, lambda: scene.label([later.pop()]))
    timed("quality page, asked for 99% precision", lambda: page(scene, precision=99), _REQUESTS)
    timed("list of missed matches", lambda: scene.owner.get(scene.url("mistakes"), {"kind": "missed"}), _REQUESTS)
    timed("export as CSV", lambda: sum(map(len, scene.owner.get(scene.url("export-labels")).streaming_content)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--labels", type=int, default=100_000)
    parser.add_argument("--sample", type=int, default=400, help="the size of the audit sample among them")
    parser.add_argument("--home", help="an empty folder to keep the data in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        scratch = {"STEWARDSHIP_HOME": arguments.home or home, "DATABASE_URL": "", "REDIS_URL": ""}
        os.environ.update(scratch, DJANGO_SETTINGS_MODULE="stewardship.settings")
        django.setup()
        from django.core.management import call_command
        from django.test.utils import setup_test_environment

        setup_test_environment()
        call_command("migrate", verbosity=0)
        measure(arguments.labels, arguments.sample)


if __name__ == "__main__":
    main()
