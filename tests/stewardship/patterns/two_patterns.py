"""A queue of two patterns: 70 suppliers that are there twice, once without a phone, and 62 pairs of neighbours."""

from stewardship.patterns.board import Board
from stewardship.runs.models import Publication
from tests.stewardship.scene import work

TWICE, NEIGHBOURS = 70, 62
HEADER = "id,name,street,city,phone,note\n"


def twice(number):
    shared = f"Tilney {number} Foods,{number} Mill Lane,Town{number}"
    return f"a{number},{shared},01904 49{number:04},\nb{number},{shared},,\n"


def neighbours(number):
    shared = f"{number} Dock Road,Port{number},01482 49{number:04},"
    return f"c{number},Oakes {number} Timber,{shared}\nd{number},Vance {number} Medical,{shared}\n"


SUPPLIERS = HEADER + "".join([*map(twice, range(1, TWICE + 1)), *map(neighbours, range(1, NEIGHBOURS + 1))])


def row(scene, word):
    """The pattern that has a word in its name."""
    (found,) = (one for one in Board(Publication.of(scene.campaign)).rows if word in one.name)
    return found


def same(scene):
    return row(scene, "missing phone")


def different(scene):
    return row(scene, "another name")


def drawn(api, pattern, count=None):
    return api.post(f"patterns/{pattern.pattern.pk}/draw", count=count)["task_ids"]


def answer(scene, task_ids, verdict):
    tasks = scene.campaign.tasks.filter(pk__in=task_ids).values_list("left__key", "right__key")
    scene.label([(left, right, verdict) for left, right in tasks], origin="review")
    work()


def settle(scene, api, pattern, verdict, answers=35):
    answer(scene, drawn(api, pattern, answers), verdict)
    return api.post(f"patterns/{pattern.pattern.pk}/settle", 201, verdict=verdict, most_mistakes=30)


def settled_keys(scene):
    return sorted(scene.campaign.settlements.latest("pk").pairs.values_list("left__key", "right__key"))
