"""How people sign in, as the environment says it. The settings import this, so it has no Django in it.

A fault ends the process, as Django's commands would hide an ImproperlyConfigured behind "Unknown command".
"""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

_PREFIX = "STEWARDSHIP_OIDC_"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Provider:
    issuer: str
    client_id: str
    client_secret: str = field(repr=False)
    name: str
    scopes: tuple[str, ...]
    groups_claim: str
    admin_groups: frozenset[str]
    """If there are none, admins are made by hand."""
    user_groups: frozenset[str]
    """Their members get an account even if no group gives them a role."""
    token_days: int
    """How long after someone's last sign-in their tokens work."""


def provider(environment: Mapping[str, str]) -> Provider | None:
    given = {name.removeprefix(_PREFIX): text.strip() for name, text in environment.items() if name.startswith(_PREFIX)}
    if not any(given.values()):
        return None
    if missing := [_PREFIX + name for name in ("ISSUER", "CLIENT_ID", "CLIENT_SECRET") if not given.get(name)]:
        raise SystemExit(f"Single sign-on also needs {' and '.join(missing)}.")
    return Provider(
        issuer=_issuer(given["ISSUER"]),
        client_id=given["CLIENT_ID"],
        client_secret=given["CLIENT_SECRET"],
        name=given.get("NAME", ""),
        scopes=tuple(dict.fromkeys(["openid", *(given.get("SCOPES") or "profile email").replace(",", " ").split()])),
        groups_claim=given.get("GROUPS_CLAIM") or "groups",
        admin_groups=_groups(given.get("ADMIN_GROUPS", "")),
        user_groups=_groups(given.get("USER_GROUPS", "")),
        token_days=whole_number(environment, f"{_PREFIX}TOKEN_DAYS", 30, 1, 3_650),
    )


def allows_passwords(environment: Mapping[str, str]) -> bool:
    given = environment.get("STEWARDSHIP_PASSWORDS", "").strip().lower() or "on"
    if given not in ("on", "off"):
        raise SystemExit(f"STEWARDSHIP_PASSWORDS must be on or off. It is {given}")
    if given == "off" and not provider(environment):
        raise SystemExit(f"With STEWARDSHIP_PASSWORDS=off nobody could sign in. Set {_PREFIX}ISSUER first.")
    return given == "on"


def whole_number(environment: Mapping[str, str], name: str, default: int, least: int, most: int) -> int:
    given = environment.get(name, "").strip() or str(default)
    if not (given.isdecimal() and least <= int(given) <= most):
        raise SystemExit(f"{name} must be a whole number from {least} to {most}. It is {given}")
    return int(given)


def _issuer(given: str) -> str:
    """TLS is what shows that the provider's answers are its own."""
    try:
        parts = urlsplit(given)
        is_safe = parts.hostname in _LOOPBACK if parts.scheme == "http" else parts.scheme == "https" and parts.hostname
    except ValueError:
        is_safe = False
    if not is_safe:
        raise SystemExit(f"{_PREFIX}ISSUER must be like https://login.example.com/realms/staff. It is {given}")
    return given.removesuffix("/.well-known/openid-configuration").rstrip("/")


def _groups(given: str) -> frozenset[str]:
    """Names with commas between them. One that holds a comma, as a directory's do, stands in double quotes."""
    rows = csv.reader(given.splitlines(), skipinitialspace=True)
    return frozenset(name.strip() for row in rows for name in row if name.strip())
