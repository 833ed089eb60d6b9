"""How a run tells its caller which step it is at."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter

Watcher = Callable[[str, int, int], object]
"""A callback that takes a step's name, the work done and the total work, which is 0 where it is not known."""


class Progress:
    """Times a job's steps, and tells a watcher how far they are."""

    def __init__(self, watcher: Watcher | None) -> None:
        self.seconds: dict[str, float] = {}
        self._watcher = watcher or (lambda *_: None)

    @contextmanager
    def step(self, name: str, total: int = 0) -> Iterator[Callable[[int], None]]:
        started, done = perf_counter(), 0

        def advance(more: int) -> None:
            nonlocal done
            done += more
            self._watcher(name, done, total)

        advance(0)
        yield advance
        self.seconds[name] = round(perf_counter() - started, 3)
