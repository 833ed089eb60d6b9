"""Correct values through the forms, as a browser sends them. Record 2 alone has a note, and 1 and 2 are merged."""

from tests.stewardship.browser_forms import form_with
from tests.stewardship.scene import work


def opened(scene, key):
    return form_with(scene.steward.get(scene.url("override", scene.ids()[key])), "column")


def entry(form, column, choice="typed", typed=""):
    at = form.values["column"].index(column)
    return {f"choice-{at}": choice, f"typed-{at}": typed}


def send(scene, form, changes):
    response = form.send(scene.steward, changes)
    work()
    return response


def version(scene, key):
    return scene.record(key).versions.get(until=None).pk


def choose(scene, key, column):
    """Make this record's value the golden one."""
    form = opened(scene, key)
    assert send(scene, form, entry(form, column, version(scene, key))).status_code == 302


def split_saying(scene, key, side):
    form = form_with(scene.split(key), "record")
    (typed,) = scene.campaign.overrides.all()
    assert send(scene, form, {f"side-{typed.pk}": side}).status_code == 302


def values(scene, column, keys):
    ids, golden = scene.ids(), {row["entity_id"]: row[column] for row in scene.export("golden")}
    return [golden[ids[key]] for key in keys]
