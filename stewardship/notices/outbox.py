"""Send the messages that are due, and try again with back-off. Each receiver has a thread of its own."""

import logging
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from random import uniform
from threading import Thread
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from stewardship.notices.models import Day, Delivery, Mail, Notice, Status
from stewardship.notices.transports import Result, post, send_mail
from stewardship.storage.rows import change_in_batches, unguarded

_DELAYS = [timedelta(seconds=5), *(timedelta(minutes=n) for n in (5, 30, 120, 300, 600, 840, 1200, 1440))]
"""After each failed attempt, as Standard Webhooks suggests: ten attempts in three days."""
_LEASE = timedelta(minutes=5)
"""After this, a message whose worker has stopped is due again."""
_KEPT = timedelta(days=30)
_COST_OF_A_CASCADE = 10
_threads: dict[str, Thread] = {}
logger = logging.getLogger(__name__)


def send_due() -> None:
    """The workers' chore. It waits for no receiver, so one that is slow holds up only its own messages."""
    for receiver, send in senders().items():
        if receiver not in _threads or not _threads[receiver].is_alive():
            _threads[receiver] = Thread(target=_in_thread, args=[send], daemon=True)
            _threads[receiver].start()


def senders() -> dict[str, Callable[[], None]]:
    """For each receiver that has messages due, a function that sends them."""
    now = timezone.now()
    deliveries = Delivery.objects.filter(next_at__lte=now, webhook__is_paused=False)
    found: dict[str, Callable[[], None]] = {
        f"webhook {pk}": partial(_send_all, deliveries.filter(webhook=pk).select_related("webhook", "notice"), post)
        for pk in set(deliveries.values_list("webhook", flat=True))
    }
    mails = Mail.objects.filter(next_at__lte=now).select_related("user")
    return found | ({"mail": partial(_send_all, mails, send_mail)} if mails.exists() else {})


def delete_old_notices() -> None:
    long_ago = timezone.now() - _KEPT
    for rows in (Notice.objects.filter(at__lt=long_ago), Mail.objects.filter(created_at__lt=long_ago)):
        change_in_batches(rows, lambda some: some.delete()[0], unguarded, _COST_OF_A_CASCADE)
    Day.objects.filter(until__lt=long_ago).delete()


def _send_all(due: QuerySet[Any], send: Callable[[Any], Result]) -> None:
    while message := due.order_by("pk").first():
        now, attempts = timezone.now(), message.attempts + 1
        row = due.model._default_manager.filter(pk=message.pk)
        if row.filter(attempts=message.attempts).update(attempts=attempts, tried_at=now, next_at=now + _LEASE):
            row.filter(attempts=attempts).update(**_after(send(message), attempts))
            if isinstance(message, Mail):
                row.filter(next_at=None).update(body="")


def _after(result: Result, attempts: int) -> dict[str, object]:
    if result.is_delivered or result.is_final or attempts > len(_DELAYS):
        status = Status.DELIVERED if result.is_delivered else Status.FAILED
        return {"outcome": result.outcome, "status": status, "next_at": None}
    # With jitter, so that a receiver that comes back is not met by everything at once.
    return {"outcome": result.outcome, "next_at": timezone.now() + _DELAYS[attempts - 1] * uniform(1, 1.1)}


def _in_thread(send: Callable[[], None]) -> None:
    try:
        send()
    except Exception:
        logger.exception("Notices could not be sent, and will be tried again")
    finally:
        connection.close()
