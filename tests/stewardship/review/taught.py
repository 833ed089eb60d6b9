"""A campaign with a learned rule, and a steward who knows the truth."""

import polars as pl

from stewardship.commands.demo import made_up_suppliers
from tests.stewardship.scene import work

SUPPLIERS = made_up_suppliers(250).drop("id", "source").with_row_index("id", 1).cast(pl.String)
TRUTH = dict(SUPPLIERS.select("id", "entity").iter_rows())


def start(scene):
    scene.steward.post(scene.url("start-teaching"))
    work()


def teach(scene, answers, refit_every=1, client=None):
    asked = []
    for turn in range(1, answers + 1):
        question = scene.ask(client, "teaching")
        asked.append((question["task"].left.key, question["task"].right.key))
        scene.answer(question, "match" if TRUTH[asked[-1][0]] == TRUTH[asked[-1][1]] else "distinct", client)
        if turn % refit_every == 0:
            work()
    return asked
