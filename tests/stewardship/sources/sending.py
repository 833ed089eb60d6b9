"""Loading without a preview, as the API and the command do, and what a source then holds."""

from random import Random

from django.core.files.uploadedfile import SimpleUploadedFile

from stewardship.sources.loads import start_load
from stewardship.sources.tables import current_versions
from tests.stewardship.scene import work

BY_NAME = "fields: [{name: name}]\nrules: [{name: same name, compare: [{field: name}]}]"
"""Rules that need one column. With any in place none are proposed, which would take most of a test's time."""


def firms(count, seed=1):
    """Made-up names and towns, none of which repeats."""
    chance = Random(seed)
    return [tuple("".join(chance.choices("abcdefghiklmnoprstu", k=9)).title() for _ in "nt") for _ in range(count)]


def csv(header, rows):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


def send(scene, content, source="erp", file_name="erp.csv", **how):
    upload = SimpleUploadedFile(file_name, content if isinstance(content, bytes) else content.encode())
    load = start_load(scene.campaign, upload, None, source, **how)
    work()
    return scene.campaign.loads.get(pk=load.pk)


def stored(scene, source="erp"):
    return {one.record.key: one.values for one in current_versions(scene.campaign.sources.get(name=source))}


def names(scene, source="erp"):
    return {key: values["name"] for key, values in stored(scene, source).items()}
