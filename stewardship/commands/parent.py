"""Tie a child process's life to that of `serve`."""

import os
import sys
from threading import Thread


def end_with_parent() -> None:
    """Exit when standard input closes. `serve` holds its other end, so it closes however `serve` ends."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    Thread(target=wait, daemon=True).start()
