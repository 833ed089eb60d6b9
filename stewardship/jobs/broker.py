"""The Celery app: on Redis if there is one, otherwise on a broker in a SQLite file."""

import logging
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from time import monotonic
from urllib.parse import parse_qsl, urlencode, urlsplit

from celery import Celery
from django.conf import settings
from django.db import transaction
from kombu import Queue

RUNS, DECISIONS = "runs", "decisions"
"""The broker's queues. Decisions have their own, so that a long run does not delay them."""

_EMBEDDED = settings.HOME / "broker.sqlite3"
_resting_until = 0.0
"""When to try a failed broker again. Without a pause, every steward's answer would wait for its timeout."""
_sender = ThreadPoolExecutor(1, "sender")
_unsent: set[tuple[str, int, str]] = set()
logger = logging.getLogger(__name__)


def verifying(url: str) -> str:
    """A Redis address that, with TLS, checks the server's certificate and name. Left alone, kombu checks neither."""
    parts = urlsplit(url)
    query = dict(parse_qsl(parts.query))
    if parts.scheme != "rediss" or query.get("ssl_cert_reqs", "").lower() in ("none", "cert_none"):
        return url
    checks = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
    return parts._replace(query=urlencode(checks | query)).geturl()


def _open_embedded() -> sqlite3.Connection:
    return sqlite3.connect(_EMBEDDED, timeout=30, check_same_thread=False)


app = Celery("stewardship", fixups=[])
app.conf.update(
    task_default_queue=RUNS,
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.REDIS_URL:
    _timeouts = {"socket_connect_timeout": 2, "socket_timeout": 2}
    _options = {"global_keyprefix": settings.REDIS_PREFIX, "max_retries": 0, **_timeouts}
    app.conf.update(broker_url=verifying(settings.REDIS_URL), broker_transport_options=_options)
else:
    from kombu.transport.sqlalchemy import Transport

    # As a transport option this would reach SQLAlchemy, which refuses it.
    Transport.polling_interval = 0.1
    # The address only names the kind of database, since a path can hold characters that mean something in a URL.
    app.conf.update(broker_url="sqla+sqlite:///embedded", broker_transport_options={"creator": _open_embedded})


def send(task: str, argument: int, queue: str = RUNS) -> None:
    """Send a message once the current transaction has committed."""
    transaction.on_commit(partial(_publish, task, argument, queue))


def send_soon(task: str, argument: int, queue: str) -> None:
    """As `send`, but in another thread, so that no request waits for it. Equal messages that wait go as one."""
    message = task, argument, queue

    def deliver() -> None:
        _unsent.discard(message)
        _publish(*message)

    def hand_over() -> None:
        if message not in _unsent:
            _unsent.add(message)
            # The process may be ending, and then the message is left to the sweep.
            with suppress(RuntimeError):
                _sender.submit(deliver)

    transaction.on_commit(hand_over)


def _publish(task: str, argument: int, queue: str) -> None:
    """Send a message, or drop it if the broker fails. The work is in the database, so the sweep sends it again."""
    global _resting_until
    if monotonic() < _resting_until:
        return
    try:
        app.send_task(task, [argument], queue=queue)
    except Exception as error:
        _resting_until = monotonic() + settings.STEP_STALE_SECONDS / 6
        logger.warning("The broker did not take a message: %s", error)


def open_queues() -> None:
    """Have the embedded broker make its tables, which two processes must not try at once."""
    if not settings.REDIS_URL:
        with app.connection_for_write() as connection:
            for queue in (RUNS, DECISIONS):
                Queue(queue, channel=connection.default_channel).queue_declare()


def forget_delivered() -> None:
    """Delete old delivered messages, which the embedded broker would otherwise keep for ever."""
    if not settings.REDIS_URL:
        with closing(_open_embedded()) as broker, broker, suppress(sqlite3.OperationalError):
            broker.execute(
                "DELETE FROM kombu_message WHERE NOT visible AND id < (SELECT max(id) - 100 FROM kombu_message)"
            )
