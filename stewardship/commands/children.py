"""The processes that `serve` keeps beside it: its workers, and further web processes."""

import logging
import os
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from threading import Event, Thread
from time import monotonic

from django.conf import settings

from stewardship import home
from stewardship.jobs.broker import DECISIONS, RUNS, open_queues

logger = logging.getLogger(__name__)
_MOST_BY_DEFAULT = 4
"""Each web process has up to eight connections to the database, and its own copy of the search indexes."""
_SECONDS_TO_FINISH = 6
"""Waitress gives the requests that it is serving five."""


@dataclass(frozen=True)
class _Child:
    name: str
    arguments: Sequence[str]
    descriptors: Sequence[int] = ()

    def start(self) -> "subprocess.Popen[bytes]":
        # In a session of its own, so that Ctrl-C reaches only `serve`, which then ends it. It is never forked, as
        # Polars hangs in a forked child.
        return subprocess.Popen(
            [sys.executable, "-m", *self.arguments],
            stdin=subprocess.PIPE,
            cwd=home.PACKAGE.parent,
            start_new_session=True,
            pass_fds=self.descriptors,
        )


def child_workers() -> AbstractContextManager[None]:
    """Keep a worker process running for each queue. The next sweep sends again a step that was cut short."""
    open_queues()
    command = ["stewardship", "worker", "--child"]
    return _running([_Child(f"The worker for {queue}", [*command, f"--queue={queue}"]) for queue in (RUNS, DECISIONS)])


def further_web_processes(listener: socket.socket, host: str) -> AbstractContextManager[None]:
    """Keep the web processes running that answer on a socket beside this one."""
    arguments = ["stewardship.commands.web_process", str(listener.fileno()), host]
    child = _Child("A web process", arguments, [listener.fileno()])
    return _running([child] * (web_processes() - 1), _SECONDS_TO_FINISH)


def web_processes() -> int:
    """How many processes serve requests. On Windows a child cannot inherit the socket by its descriptor."""
    if os.name != "posix":
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return settings.WEB_PROCESSES or min(cores, _MOST_BY_DEFAULT)


@contextmanager
def _running(children: Sequence[_Child], seconds_to_finish: float = 0) -> Iterator[None]:
    """Start the children, start another for any that dies, and end them all with the block."""
    processes, stop = [child.start() for child in children], Event()

    def watch() -> None:
        while not stop.wait(0.5):
            for at, (child, process) in enumerate(zip(children, processes, strict=True)):
                if process.poll() is not None:
                    logger.warning("%s ended with status %s; starting another.", child.name, process.returncode)
                    process.communicate()
                    processes[at] = child.start()

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stop.set()
        watcher.join()
        if seconds_to_finish:
            _ask_to_end(processes, monotonic() + seconds_to_finish)
        for process in processes:
            process.kill()
            process.communicate()


def _ask_to_end(processes: Sequence["subprocess.Popen[bytes]"], deadline: float) -> None:
    for process in processes:
        process.terminate()
    with suppress(subprocess.TimeoutExpired):
        for process in processes:
            process.wait(max(deadline - monotonic(), 0))
