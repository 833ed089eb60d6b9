"""Starting, stopping, and getting over a dead worker."""

import os
import re
import signal
import socket

from tests.processes.server import children, processes
from tests.services import PATIENCE, eventually, listens

COUNTS = """
from stewardship.review.models import Task
from stewardship.runs.models import Run
print(Run.objects.exclude(published_at=None).count(), Task.objects.count() > 20)
"""


def test_the_first_start_sets_everything_up_and_the_second_keeps_it(installation):
    del installation.environment["DJANGO_SUPERUSER_PASSWORD"]
    server = installation.serve("--demo")
    password = re.search(r"Sign in as admin with the password (\S+)", installation.log)[1]
    key = installation.folder / "home" / "secret-key"
    secret, workers = key.read_text(), children(server)
    assert key.stat().st_mode & 0o077 == 0
    assert "--page:" in installation.fetch("/static/css/base.css")

    os.killpg(server.pid, signal.SIGINT)
    assert server.wait(PATIENCE) == 0
    assert len(workers) == 2
    assert not workers & processes().keys()
    assert not listens(installation.port)

    installation.serve("--demo")
    assert key.read_text() == secret
    assert installation.log.count(password) == 1
    check = f"{COUNTS}print(User.objects.get().check_password({password!r}))"
    assert installation.run("shell", "-c", check).split()[-3:] == ["1", "True", "True"]
    assert "Traceback" not in installation.log


def test_a_dead_worker_is_replaced_and_none_outlives_a_killed_server(installation):
    server = installation.serve()
    victim = min(children(server))
    os.kill(victim, signal.SIGKILL)
    workers = eventually(lambda: len(alive := children(server) - {victim}) == 2 and alive)
    server.kill()
    assert eventually(lambda: not workers & processes().keys())


def test_a_further_web_process_answers_is_replaced_and_frees_the_port_however_serve_ends(installation):
    installation.environment["STEWARDSHIP_WEB_PROCESSES"] = "2"
    server = installation.serve("--no-workers")
    (first,) = children(server)
    server.send_signal(signal.SIGSTOP)
    assert "Sign in" in installation.fetch("/campaigns/1/")
    server.send_signal(signal.SIGCONT)
    os.kill(first, signal.SIGKILL)
    assert installation.fetch("/healthz") == "ok\n"
    (second,) = eventually(lambda: children(server) - {first})
    server.kill()
    eventually(lambda: second not in processes())
    assert not listens(installation.port)

    server = installation.serve("--no-workers")
    (third,) = children(server)
    server.send_signal(signal.SIGSTOP)
    assert installation.fetch("/healthz") == "ok\n"
    server.send_signal(signal.SIGCONT)
    server.terminate()
    assert server.wait(PATIENCE) == 0
    assert third not in processes()
    assert "Traceback" not in installation.log


def test_a_number_of_web_processes_that_cannot_be_is_named(installation):
    installation.environment["STEWARDSHIP_WEB_PROCESSES"] = "0"
    assert installation.start("serve").wait(PATIENCE) == 1
    assert "STEWARDSHIP_WEB_PROCESSES must be a whole number" in installation.log


def test_a_port_in_use_is_named(installation):
    with socket.create_server(("127.0.0.1", installation.port)):
        assert installation.start("serve", "--port", str(installation.port)).wait(PATIENCE) == 1
    assert f"Cannot listen on 127.0.0.1:{installation.port}" in installation.log
