"""The command `worker`, which starts a Celery worker."""

from argparse import SUPPRESS
from typing import Any

from django.core.management import BaseCommand, CommandParser

from stewardship.commands.parent import end_with_parent
from stewardship.jobs.broker import DECISIONS, RUNS, app, open_queues
from stewardship.tasks import start_chores


class Command(BaseCommand):
    help = "Run a Celery worker."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", choices=[RUNS, DECISIONS], help="take only this work; otherwise both")
        parser.add_argument("--concurrency", type=int, default=2, metavar="N", help="tasks at a time (default 2)")
        parser.add_argument("--child", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        open_queues()
        start_chores()
        if options["child"]:
            end_with_parent()
        else:
            self.stdout.write("The worker is running. Ctrl-C stops it.")
        # Threads, because Polars hangs in forked children, and because the engine's work releases the GIL.
        queues = options["queue"] or f"{RUNS},{DECISIONS}"
        pool = ["--pool=threads", f"--concurrency={options['concurrency']}", f"--queues={queues}"]
        app.start(["--quiet", "worker", *pool, "--without-mingle", "--without-gossip", "--without-heartbeat"])
