"""What it costs to publish one entity of many fully compared records, and to apply one answer about it.

    python -m benchmarks.large_entity --records 2000

It works in a scratch data folder on SQLite. Each part has a process of its own, so that its peak of memory is its own.
"""

import argparse
import os
import resource
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import Process
from time import perf_counter
from typing import Any
from unittest.mock import patch

import django

_RULES = """
fields: [{name: name, type: company_name}, {name: street, type: street}, {name: city}, {name: phone, type: phone}]
rules:
  - name: four fields
    compare: [{field: name, method: levenshtein}, {field: street, method: levenshtein}, {field: city}, {field: phone}]
thresholds: {merge: 0.7, review: 0.5}
"""


@contextmanager
def measured(name: str) -> Iterator[None]:
    from django.db import connection
    from django.db.transaction import Atomic

    from stewardship.runs.models import Pair

    began, lengths, enter, leave = list[float](), list[float](), Atomic.__enter__, Atomic.__exit__

    def entering(block: Atomic) -> None:
        enter(block)
        began.append(perf_counter())

    def leaving(block: Atomic, *raised: Any) -> None:
        leave(block, *raised)
        lengths.append(perf_counter() - began.pop())

    def executing(execute: Callable[..., object], sql: str, *more: object) -> object:
        """A statement that writes outside any block is a transaction too."""
        started, result = perf_counter(), execute(sql, *more)
        if not sql.startswith("SELECT"):
            lengths.append(perf_counter() - started)
        return result

    started = perf_counter()
    with patch.multiple(Atomic, __enter__=entering, __exit__=leaving), connection.execute_wrapper(executing):
        yield
    peak, pairs = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6, Pair.objects.filter(until=None).count()
    cost = f"{perf_counter() - started:.1f} s, longest write transaction {max(lengths):.2f} s, {peak:.2f} GB"
    print(f"{name}: {cost}, {pairs:,} stored pairs", flush=True)


def publish(count: int) -> None:
    django.setup()
    from django.core.management import call_command
    from django.test.utils import setup_test_environment

    from tests.stewardship.scene import Scene

    setup_test_environment()
    call_command("migrate", verbosity=0)
    rows = "".join(f"{at},Norcross,12 Quay St,Leeds,0113 49{at:05}\n" for at in range(count))
    scene = Scene()
    with measured("load to published"):
        scene.matched("id,name,street,city,phone\n" + rows, _RULES)
    print(
        "{entities:,} entity, {merge_pairs:,} merging pairs".format_map(scene.campaign.runs.get().summary), flush=True
    )


def answer(count: int) -> None:
    django.setup()
    from stewardship.campaigns.models import Campaign
    from stewardship.labels.decisions import Claim, record
    from stewardship.pipeline.decisions import apply_decisions
    from stewardship.sources.models import RecordVersion

    campaign, versions = Campaign.objects.get(), RecordVersion.objects.filter(record__key__in=["0", str(count // 2)])
    with measured('one answer, "different"'):
        claim = Claim(dict(versions.values_list("record", "pk")), "distinct", "search")
        record(campaign.actions.create(kind="import", by=campaign.members.get(role="owner").user), [claim])
        apply_decisions(campaign)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--records", type=int, default=2_000)
    parser.add_argument("--home", help="an empty folder to keep the data in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        scratch = {"STEWARDSHIP_HOME": arguments.home or home, "DATABASE_URL": "", "REDIS_URL": ""}
        os.environ.update(scratch, DJANGO_SETTINGS_MODULE="stewardship.settings")
        for part in (publish, answer):
            process = Process(target=part, args=(arguments.records,))
            process.start()
            process.join()
            if process.exitcode:
                raise SystemExit(process.exitcode)


if __name__ == "__main__":
    main()
