"""The real program, in processes of its own, with a data folder and a database of its own."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit
from urllib.request import urlopen
from uuid import uuid4

import psycopg

from tests.services import PATIENCE, eventually, free_port, listens
from tests.shared import ROOT

PASSWORD = "a long enough password"


@contextmanager
def own_database():
    """The environment for a new database and queue on the test run's PostgreSQL and Redis, if it has those."""
    if not (url := os.environ.get("DATABASE_URL")):
        yield {}
        return
    name = f"test_{uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            yield {
                "DATABASE_URL": urlsplit(url)._replace(path=f"/{name}").geturl(),
                "STEWARDSHIP_REDIS_PREFIX": f"{name}:",
            }
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def installed(folder, **settings):
    """An installation with a database of its own, whose processes end with the block."""
    with own_database() as environment:
        installation = Installation(folder, environment | settings)
        try:
            yield installation
        finally:
            installation.stop()


def processes():
    """The parent of each process that is alive."""
    lines = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True).splitlines()
    return {int(pid): int(parent) for pid, parent, state in map(str.split, lines) if not state.startswith("Z")}


def children(server):
    return {pid for pid, parent in processes().items() if parent == server.pid}


class Installation:
    def __init__(self, folder, environment):
        self.folder, self.port, self._processes = folder, free_port(), []
        self.command = [sys.executable, str(ROOT / "manage.py")]
        # Each further web process costs seconds to start. An empty value gives the program's own number.
        self.environment = {"STEWARDSHIP_WEB_PROCESSES": "1"} | os.environ | environment
        self.environment |= {"STEWARDSHIP_HOME": str(folder / "home"), "DJANGO_SUPERUSER_PASSWORD": PASSWORD}
        self.url = f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def clear_log(self):
        (self.folder / "log").write_text("")

    def start(self, *arguments):
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                [*self.command, *arguments],
                env=self.environment,
                cwd=self.folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self._processes.append(process)
        return process

    def serve(self, *arguments):
        process = self.start("serve", "--port", str(self.port), *arguments)
        eventually(lambda: listens(self.port) or process.poll() is not None)
        assert process.poll() is None, self.log
        assert self.fetch("/healthz") == "ok\n"
        return process

    def serve_with_workers(self):
        """On the embedded stack `serve` has its own workers. On PostgreSQL and Redis two run beside it."""
        separate = "REDIS_URL" in self.environment
        self.serve(*["--no-workers"] * separate)
        for _ in range(2 * separate):
            self.start("worker")

    def fetch(self, path):
        with urlopen(self.url + path, timeout=PATIENCE) as response:
            return response.read().decode()

    def run(self, *arguments):
        done = subprocess.run(
            [*self.command, *map(str, arguments)], env=self.environment, cwd=self.folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def stop(self):
        for process in self._processes:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
