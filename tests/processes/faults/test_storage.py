"""A storage that is full or cannot be written."""

import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest

from tests.services import eventually

on_linux = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit another process")


@contextmanager
def no_room_for(process):
    """No file of the process can grow. As on a full disk, that includes SQLite's."""
    before = resource.prlimit(process, resource.RLIMIT_FSIZE)
    resource.prlimit(process, resource.RLIMIT_FSIZE, (1, before[1]))
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            resource.prlimit(process, resource.RLIMIT_FSIZE, before)


@pytest.mark.services(once=True)
def test_a_run_that_cannot_write_goes_on_once_it_can(trial):
    run = trial.run_held_at("after group")
    (obstacle := trial.folder_of(run) / "outputs").touch()
    assert trial.decide() == 201
    trial.hold.release()
    eventually(lambda: "could not use the storage" in trial.installation.log)
    obstacle.unlink()
    trial.age_steps("running")
    trial.check_finishes(run)


@on_linux
@pytest.mark.services
def test_a_run_that_fills_the_disk_keeps_no_half_file_and_ends_once_there_is_room(trial):
    run = trial.run_held_at("scores-0/kept")
    folder = trial.folder_of(run) / "work" / "scores-0"
    assert trial.decide() == 201
    assert any(folder.iterdir())
    with no_room_for(trial.hold.reached()):
        trial.hold.release()
        eventually(lambda: not any(folder.glob("*")))
    trial.age_steps("running")
    trial.check_finishes(run)


@on_linux
@pytest.mark.services
def test_an_upload_that_fills_the_disk_is_refused_with_the_reason(trial):
    loads, kept = trial.api.get("/loads")["items"], set(trial.files.glob("uploads/*"))
    trial.hold.at("uploads/")
    with ThreadPoolExecutor(1) as threads:
        answer = threads.submit(trial.upload)
        with no_room_for(trial.hold.reached()):
            trial.hold.release()
            assert answer.result() == (503, {"detail": "The file storage could not be used: File too large."})
    assert len(trial.api.get("/loads")["items"]) == len(loads)
    assert set(trial.files.glob("uploads/*")) <= kept
    trial.check_upload_works()


@on_linux
def test_a_decision_for_which_sqlite_has_no_room_is_not_acknowledged(trial, servers):
    if servers:
        pytest.skip("only on SQLite")
    with no_room_for(trial.server.pid):
        assert trial.send_decision("match") == 503
    assert trial.decide() == 201
    trial.check_decisions_hold()
