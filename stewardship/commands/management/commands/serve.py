"""The command `serve`, which sets up the database and starts the web server and its workers."""

import os
import signal
import socket
from contextlib import nullcontext, suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from stewardship.accounts.models import ensure_admin
from stewardship.commands.children import child_workers, further_web_processes
from stewardship.commands.database import migrate, start_up_lock
from stewardship.commands.demo import load_demo
from stewardship.sign_in.ways import may_use_password
from stewardship.web.addresses import url_host
from stewardship.web.server import serve


class Command(BaseCommand):
    help = "Set everything up, and run the web application with its workers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, metavar="N")
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: loopback only)")
        parser.add_argument(
            "--demo", action="store_true", help="on the first start, load a campaign of made-up suppliers"
        )
        parser.add_argument("--no-workers", action="store_true", help="leave all work to separate `worker` processes")

    def handle(self, *args: Any, **options: Any) -> None:
        # The workers start in another folder, where a relative path would lead elsewhere.
        os.environ["STEWARDSHIP_HOME"] = str(settings.HOME)
        settings.ALLOWED_HOSTS.append(host := url_host(options["host"]))
        for stopping in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stopping, signal.default_int_handler)
        with suppress(KeyboardInterrupt), _listening(host, options["port"]) as listener:
            try:
                with start_up_lock():
                    migrate()
                    admin, password = ensure_admin()
            except OperationalError as error:
                raise CommandError(f"The database cannot be used: {error}") from error
            if not may_use_password(admin):
                self._say(f"Sign in through the provider. If that fails, run the command: signin {admin}")
            elif password:
                self._say(f"Sign in as {admin} with the password {password} (shown only this once).")
            else:
                self._say(f"Sign in as {admin}. To set a new password, run the command: changepassword {admin}")
            with nullcontext() if options["no_workers"] else child_workers():
                if options["demo"]:
                    load_demo(admin, self._say)
                url = settings.PUBLIC_URL or f"http://{host}:{listener.getsockname()[1]}/"
                self._say(f"Open {url} (data in {settings.HOME}).")
                self._say("Ctrl-C stops everything.")
                with further_web_processes(listener, host):
                    serve(listener)

    def _say(self, message: str) -> None:
        self.stdout.write(message)
        self.stdout.flush()


def _listening(host: str, port: int) -> socket.socket:
    """Open the listening socket. This comes first, so that a port in use stops the start before any change."""
    try:
        if not host.startswith("["):
            return socket.create_server((host, port))
        is_for_all = host == "[::]" and socket.has_dualstack_ipv6()
        return socket.create_server((host.strip("[]"), port), family=socket.AF_INET6, dualstack_ipv6=is_for_all)
    except (OSError, OverflowError) as error:
        raise CommandError(
            f"Cannot listen on {host}:{port}: {error}. Choose another port with --port or PORT."
        ) from error
