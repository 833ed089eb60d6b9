"""The program's own settings, with the points at which a test can hold it."""

from tests.processes.settings import *  # noqa: F403
from tests.processes.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.processes.faults.holding.HoldPoints"]
