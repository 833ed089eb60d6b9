"""Make one attempt to send a message: a signed POST as Standard Webhooks describes, or an e-mail."""

import hmac
import json
import smtplib
import ssl
from base64 import b64encode
from dataclasses import dataclass
from email.utils import parseaddr
from http import HTTPStatus
from http.client import HTTPException
from urllib.error import URLError
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils import timezone

from stewardship.notices.models import Delivery, Mail, Webhook

SECONDS_TO_ANSWER = 15


@dataclass(frozen=True)
class Result:
    outcome: str
    is_delivered: bool = False
    is_final: bool = False
    """Trying again would not help."""


def post(delivery: Delivery) -> Result:
    notice, webhook = delivery.notice, delivery.webhook
    body = json.dumps({"type": notice.kind, "timestamp": notice.at.isoformat(), "data": notice.data}).encode()
    message_id, timestamp = f"msg_{delivery.uid.hex}", str(int(timezone.now().timestamp()))
    signature = hmac.digest(webhook.key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Stewardship",
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{b64encode(signature).decode()}",
    }
    # With no further handlers, it follows no redirect and opens no other kind of address.
    opener = OpenerDirector()
    for handler in (ProxyHandler(), HTTPHandler(), HTTPSHandler()):
        opener.add_handler(handler)
    try:
        with opener.open(Request(webhook.url, body, headers), timeout=SECONDS_TO_ANSWER) as response:
            status = response.status
    except (OSError, HTTPException, ValueError) as error:
        return Result(_unreached(error))
    if status == HTTPStatus.GONE:
        Webhook.objects.filter(pk=webhook.pk).update(is_paused=True)
        return Result("HTTP 410, so the webhook was paused", is_final=True)
    return Result(f"HTTP {status}{', a redirect, which is not followed' * (status // 100 == 3)}", status // 100 == 2)


def send_mail(mail: Mail) -> Result:
    if not (settings.EMAIL_HOST and mail.user.is_active and mail.user.email):
        return Result("There is no mail server, or the account has no address", is_final=True)
    domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    headers = {"Auto-Submitted": "auto-generated", "Message-ID": f"<{mail.uid.hex}@{domain}>"}
    try:
        EmailMessage(" ".join(mail.subject.split()), mail.body, to=[mail.user.email], headers=headers).send()
    except smtplib.SMTPRecipientsRefused as error:
        code = min(code for code, _ in error.recipients.values())
        return Result(f"The mail server refused the address ({code})", is_final=code >= 500)
    except smtplib.SMTPResponseException as error:
        return Result(f"The mail server refused it ({error.smtp_code})")
    except smtplib.SMTPNotSupportedError:
        return Result("The mail server offers no STARTTLS, or no sign-in")
    except OSError as error:
        return Result(_unreached(error))
    except ValueError:
        return Result("The address is not valid", is_final=True)
    return Result("The mail server took it", is_delivered=True)


def _unreached(error: object) -> str:
    error = error.reason if isinstance(error, URLError) else error
    if isinstance(error, TimeoutError):
        return "No answer in time"
    if isinstance(error, ssl.SSLCertVerificationError):
        return "Its certificate is not trusted"
    return f"No answer: {getattr(error, 'strerror', None) or type(error).__name__}"[:200]
