"""Invitations and links to reset a password, by e-mail."""

import logging
from threading import Thread

from allauth.core import ratelimit
from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import Q
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.translation import gettext as _

from stewardship.accounts.access import Request
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.sign_in.links import INVITATION, RESET

logger = logging.getLogger(__name__)


def invite(request: Request, user: User) -> str | None:
    """Send an invitation. If it cannot be sent, return its address for the admin to pass on."""
    address = INVITATION.address(user, request.build_absolute_uri("/"))
    log(None, request.user, Event.ACCOUNT, f"Invited {user}")
    body = _(
        "%(admin)s has invited you to Stewardship, under the name %(name)s.\n\n"
        "Open this link within seven days. It works once.\n\n%(link)s\n"
    ) % {"admin": request.user, "name": user, "link": address}
    message = EmailMessage(_("Your invitation to Stewardship"), body, to=[user.email])
    return None if settings.EMAIL_HOST and user.email and _send(message) else address


def offers_reset(request: HttpRequest) -> bool:
    """Anyone can ask for a link, so its host must be one that the settings name, and no wildcard's."""
    host = split_domain_port(request.get_host())[0]
    is_named = bool(settings.PUBLIC_URL) or host in map(str.lower, settings.ALLOWED_HOSTS)
    return settings.PASSWORDS and bool(settings.EMAIL_HOST) and is_named


def send_reset_links(request: HttpRequest, name_or_address: str) -> None:
    named = Q(username=name_or_address) | Q(email__iexact=name_or_address)
    for user in User.objects.filter(named).exclude(email="").order_by("pk"):
        if RESET.is_for(user) and ratelimit.consume(request, action="reset_password", key=str(user.pk)):
            log(None, None, Event.ACCOUNT, f"Sent {user} a link to reset their password")
            body = _(
                "Someone asked to reset the password of %(name)s in Stewardship. If it was not you, do nothing.\n\n"
                "To choose a new one, open this link within an hour. It works once.\n\n%(link)s\n"
            ) % {"name": user, "link": RESET.address(user, request.build_absolute_uri("/"))}
            message = EmailMessage(_("Reset your password for Stewardship"), body, to=[user.email])
            # Waiting for the mail server would show a stranger that the account exists.
            Thread(target=_send, args=[message], name="reset mail", daemon=True).start()


def _send(message: EmailMessage) -> bool:
    try:
        return bool(message.send())
    except (OSError, ValueError):
        logger.exception("An e-mail about signing in could not be sent")
        return False
