"""The worker processes that `serve` keeps beside it."""

import logging
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from stewardship import home
from stewardship.jobs.broker import DECISIONS, RUNS, open_queues

logger = logging.getLogger(__name__)


@contextmanager
def child_workers() -> Iterator[None]:
    """Keep a worker process running for each queue, and start another if one dies.

    The next sweep sends again a step that was cut short.
    """
    open_queues()
    children, stop = {queue: _start(queue) for queue in (RUNS, DECISIONS)}, Event()

    def watch() -> None:
        while not stop.wait(0.5):
            for queue, child in children.items():
                if child.poll() is not None:
                    logger.warning("The worker for %s ended with status %s; starting another.", queue, child.returncode)
                    child.communicate()
                    children[queue] = _start(queue)

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stop.set()
        watcher.join()
        for child in children.values():
            child.kill()
            child.communicate()


def _start(queue: str) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-m", "stewardship", "worker", "--child", f"--queue={queue}"]
    # In a session of its own, so that Ctrl-C reaches only `serve`, which then ends it.
    return subprocess.Popen(command, stdin=subprocess.PIPE, cwd=home.PACKAGE.parent, start_new_session=True)
