"""Steps last milliseconds, so a test holds one still while it does its damage.

A point is `after <kind of step>`, `published`, or the path of a file in the storage, of which half has been written.
"""

import os
import re
import time
from contextlib import suppress

from django.apps import AppConfig
from django.conf import settings
from django.core.files.base import File

from tests.services import eventually


class Hold:
    """Both ends, which talk through files. Only the first thread that reaches the point is held."""

    def __init__(self, folder):
        self._wanted, self._holder, self._deliveries = folder / "hold", folder / "holder", folder / "deliveries"

    def at(self, pattern):
        draft = self._wanted.with_suffix(".draft")
        draft.write_text(pattern)
        draft.replace(self._wanted)

    def reached(self):
        """Gives the id of the process that is held."""
        return int(eventually(lambda: self._holder.exists() and self._holder.read_text()))

    def release(self):
        self._holder.unlink(missing_ok=True)

    def clear(self):
        self._wanted.unlink(missing_ok=True)
        self.release()

    def deliveries(self, step_id):
        """How many of a step's messages workers are done with."""
        return self._deliveries.read_text().split().count(str(step_id))

    def note_delivery(self, step_id):
        with self._deliveries.open("a") as file:
            file.write(f"{step_id}\n")

    def pass_by(self, point):
        with suppress(FileNotFoundError):
            if re.search(self._wanted.read_text(), point):
                self._wanted.unlink()
                self._holder.write_text(str(os.getpid()))
                while self._holder.exists():
                    time.sleep(0.02)


class _InHalves(File):
    def __init__(self, content, between):
        super().__init__(content, content.name)
        self._between = between

    def chunks(self, chunk_size=None):
        data = b"".join(self.file.chunks())
        yield data[: len(data) // 2]
        self._between()
        yield data[len(data) // 2 :]


class HoldPoints(AppConfig):
    """Installed in the processes under test."""

    name = "tests.processes.faults"

    def ready(self):
        from django.core.files.storage import Storage

        from stewardship import tasks
        from stewardship.pipeline import publisher

        hold, save = Hold(settings.HOME.parent), Storage.save

        def save_in_halves(storage, name, content, max_length=None):
            return save(storage, name, _InHalves(content, lambda: hold.pass_by(name)), max_length)

        Storage.save = save_in_halves
        # Between one sweep or tidying and the next.
        tasks.sleep = lambda _: time.sleep(0.5)
        for kind, handler in tasks.STEP_HANDLERS.items():
            tasks.STEP_HANDLERS[kind] = _in_turn(handler, lambda _, kind=kind: hold.pass_by(f"after {kind}"))
        publisher.after_publishing = _in_turn(lambda *_: hold.pass_by("published"), publisher.after_publishing)
        tasks.perform = _in_turn(tasks.perform, lambda step_id, _: hold.note_delivery(step_id))


def _in_turn(first, second):
    def both(*arguments):
        first(*arguments)
        second(*arguments)

    return both
