"""Add, change, test and delete webhooks, which only an admin may do. Changes are logged."""

import re
from urllib.parse import urlsplit
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from matching.core import InputError
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.notices.models import LONGEST_URL, Delivery, Notice, Status, Topic, Webhook


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url := url.strip())
        is_whole = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_whole = False
    if not (is_whole and re.fullmatch(rf"[!-~]{{1,{LONGEST_URL}}}", url)):
        raise InputError("Give an address like https://example.com/hooks/stewardship, in ASCII and without spaces.")
    if "@" in parts.netloc:
        raise InputError("Leave the user and password out of the address. The receiver checks the signature instead.")
    return url


@transaction.atomic
def save_webhook(webhook: Webhook, user: User) -> Webhook:
    webhook.url, webhook.topics = checked_url(webhook.url), [one for one in Topic.values if one in webhook.topics]
    if not webhook.topics:
        raise InputError("Choose at least one topic.")
    was = Webhook.objects.filter(pk=webhook.pk).first()
    webhook.save()
    what = f"{'Changed' if was else 'Added'} the {webhook}"
    log(None, user, Event.CONNECTION, what, before=_told(was) if was else "", after=_told(webhook))
    return webhook


@transaction.atomic
def replace_secret(webhook: Webhook, user: User) -> None:
    webhook.salt = uuid4()
    webhook.save(update_fields=["salt"])
    log(None, user, Event.CONNECTION, f"Replaced the secret of the {webhook}")


@transaction.atomic
def delete_webhook(webhook: Webhook, user: User) -> None:
    log(None, user, Event.CONNECTION, f"Deleted the {webhook}", before=_told(webhook))
    webhook.delete()


@transaction.atomic
def send_test(webhook: Webhook) -> Delivery:
    _check_is_in_use(webhook)
    notice = Notice.objects.create(kind="webhook.test", data={"webhook": webhook.pk}, at=timezone.now())
    return webhook.deliveries.create(notice=notice, next_at=notice.at)


def send_again(delivery: Delivery) -> None:
    """Make a delivery due now, under the same id."""
    _check_is_in_use(delivery.webhook)
    delivery.status, delivery.next_at = Status.PENDING, timezone.now()
    delivery.save(update_fields=["status", "next_at"])


def _check_is_in_use(webhook: Webhook) -> None:
    if webhook.is_paused:
        raise InputError("The webhook is paused, so nothing is sent to it.")


def _told(webhook: Webhook) -> str:
    return f"{', '.join(webhook.topics)} in {webhook.campaign or 'every campaign'}{' (paused)' * webhook.is_paused}"
