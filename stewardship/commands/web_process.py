"""A further web process of `serve`: `python -m stewardship.commands.web_process DESCRIPTOR HOST`.

It answers on the listening socket that it inherits, once it is ready. The system gives each connection to one process.
"""

import signal
import socket
import sys
from contextlib import suppress

from stewardship.commands.parent import end_with_parent


def main(descriptor: str, host: str) -> None:
    # Before the imports, which take seconds: an orphan would keep the port from the next `serve` meanwhile.
    end_with_parent()
    import django
    from django.conf import settings

    from stewardship.cli import tune_memory

    tune_memory()
    django.setup()
    settings.ALLOWED_HOSTS.append(host)
    from stewardship.web.server import serve

    with suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        serve(socket.socket(fileno=int(descriptor)))


if __name__ == "__main__":
    main(*sys.argv[1:])
