"""The mail server, as the environment names it."""

from dataclasses import dataclass, field
from email.utils import parseaddr
from urllib.parse import unquote, urlsplit

_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}


@dataclass(frozen=True)
class MailServer:
    scheme: str = ""
    host: str = ""
    port: int = 0
    user: str = ""
    password: str = field(default="", repr=False)


def mail_server(url: str, sender: str) -> MailServer:
    """Read `STEWARDSHIP_SMTP_URL`. A fault ends the process, without quoting the address, which may hold a password."""
    if not url:
        return MailServer()
    fault = SystemExit(
        "STEWARDSHIP_SMTP_URL must be like smtp://user:password@mail.example.com. It starts with smtp:// (STARTTLS), "
        "smtps:// (TLS) or smtp+plain:// (no encryption), and signs such as / and # in a password are percent-encoded."
    )
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise fault from None
    if parts.scheme not in _PORTS or not parts.hostname or parts.path.strip("/") or parts.query or parts.fragment:
        raise fault
    if "@" not in parseaddr(sender)[1]:
        raise SystemExit("With STEWARDSHIP_SMTP_URL, set STEWARDSHIP_MAIL_FROM to the address that mail comes from.")
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    return MailServer(parts.scheme, parts.hostname, port or _PORTS[parts.scheme], user, password)
