"""PostgreSQL and Redis for the tests: those that the environment names, or else fresh ones on free loopback ports."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

PATIENCE = 180
"""Seconds for any one wait. It only keeps a broken test from hanging."""


class Missing(Exception):
    pass


def lacking(reason):
    """Skip a test that needs a program which is not here. In CI everything is, so there it fails."""
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def free_port():
    """Left in TIME_WAIT: for a minute the system gives it to nobody else, and a server can still listen on it."""
    with socket.create_server(("127.0.0.1", 0)) as probe, socket.create_connection(probe.getsockname()):
        probe.accept()[0].close()
        return probe.getsockname()[1]


def eventually(check, seconds=PATIENCE):
    """The first true result of a check."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.1)
    return result


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def are_available():
    """Whether the tests can start servers of their own."""
    return bool(_initdb() and shutil.which("redis-server"))


def _initdb():
    return shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)


class Postgres:
    """A server of the tests' own, which they may stop and start again."""

    def __init__(self):
        if not (found := _initdb()):
            raise Missing("PostgreSQL is not installed")
        self._programs, self._port = Path(found).resolve().parent, free_port()
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        self.url = f"postgresql://tests@127.0.0.1:{self._port}/postgres"

    def __enter__(self):
        self._folder = tempfile.mkdtemp()
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "--username=tests", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()
        return self

    def __exit__(self, *raised):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder} -c fsync=off -c full_page_writes=off"
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", options)

    def stop(self):
        """As in a crash: the next start recovers from the write-ahead log."""
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", f"{self._folder}/data", *arguments]
        patient = os.environ | {"PGCTLTIMEOUT": str(PATIENCE)}
        subprocess.run(command, user=self._user, cwd=self._folder, env=patient, check=True, stdout=subprocess.DEVNULL)


class Redis:
    """A server of the tests' own, which they may stop and start again. It keeps nothing."""

    def __init__(self):
        if not shutil.which("redis-server"):
            raise Missing("Redis is not installed")
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *raised):
        self.stop()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(lambda: listens(self._port))

    def stop(self):
        self.process.kill()
        self.process.wait()


def postgres():
    return _named_or_own("DATABASE_URL", Postgres)


def redis():
    return _named_or_own("REDIS_URL", Redis)


@contextmanager
def _named_or_own(variable, kind):
    if url := os.environ.get(variable):
        yield url
    else:
        with kind() as server:
            yield server.url
