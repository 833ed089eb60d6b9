"""The run files of release 3f2c7c7 gain the parts that fields have gained since."""

from zipfile import ZipFile

import numpy as np
import polars as pl
import pytest

from stewardship.runs.files import RunFiles
from stewardship.runs.models import Run
from tests.release.inputs import INPUT, STORED
from tests.stewardship.conftest import storage  # noqa: F401


@pytest.fixture
def files(tmp_path):
    with ZipFile(STORED / "sqlite" / "files.zip") as archive:
        archive.extractall(tmp_path)
    found = RunFiles(Run(pk=5, yaml=(INPUT / "rules.yaml").read_text()))
    assert "street.name" not in found.work.read("standard-0")
    return found


def test_a_part_that_the_release_did_not_store_is_worked_out_from_the_stored_values(files):
    frame = files.prepared().normalised.frame
    found = frame.filter(pl.col("street.original") == "6 Elwell Street").select("street.name", "street.number")
    assert set(found.rows()) == {("elwell st", "6")}


def test_some_rows_are_as_they_are_among_all(files):
    whole = files.normalised()
    rows = np.flatnonzero(whole.sources == 1)[::2]
    assert files.normalised(rows).frame.equals(whole.frame[rows])
    assert files.normalised(rows[:0]).frame.columns == whole.frame.columns
