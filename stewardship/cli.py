"""The entry point of `stewardship COMMAND` and `python manage.py COMMAND`."""

import ctypes
import gc
import os
import platform
import sys

from django.conf import settings
from django.core.management import execute_from_command_line, load_command_class

FILE_COMMANDS = ("match", "evaluate", "join")
"""These start without the application's settings, so they need no database and leave no data folder behind."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_MIB = 2**20


def main() -> None:
    tune_memory()
    if sys.argv[1:] and sys.argv[1] in FILE_COMMANDS:
        settings.configure(USE_I18N=False)
        load_command_class("stewardship.commands", sys.argv[1]).run_from_argv(sys.argv)
        # Nothing that is left needs collecting on the way out.
        gc.freeze()
    else:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stewardship.settings")
        execute_from_command_line(sys.argv)


def tune_memory() -> None:
    """Tune allocators, threads and the garbage collector for large arrays, before Polars and NumPy are imported."""
    # Huge pages save Polars a fifth of a large run's time on Linux.
    os.environ.setdefault("POLARS_THP", "1")
    # With few arenas, what one of Polars' threads frees serves the others, and fewer pages are asked of the system.
    os.environ.setdefault("_RJEM_MALLOC_CONF", f"narenas:{(os.cpu_count() or 1) // 4 + 1},oversize_threshold:0")
    # The engine shares its work among threads itself, and those of the matrix library would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if platform.libc_ver()[0] == "glibc":
        # Otherwise NumPy's arrays of up to 32 MB come from a heap that keeps gigabytes of them once they are freed.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 8 * _MIB)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 32 * _MIB)
    # The libraries' objects last, and collecting among them again and again would take a tenth of a run.
    gc.set_threshold(50_000)
