"""The passwords of connections: encrypted under the installation's secret key, or named by an environment variable."""

import os
import re
from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from matching.core import InputError
from stewardship.databases.models import Connection

PREFIX = "STEWARDSHIP_DB_"
"""With any name allowed, a connection could send the server's other secrets to a host of its choice."""


def encrypted(password: str) -> str:
    return _cipher().encrypt(password.encode()).decode() if password else ""


def check_variable(name: str) -> None:
    if not re.fullmatch(rf"{PREFIX}[A-Z0-9_]+", name):
        raise InputError(f"The variable's name must be in capitals and start with {PREFIX}, as {PREFIX}ERP does.")


def password_of(connection: Connection) -> str:
    if name := connection.password_variable:
        if name not in os.environ:
            raise InputError(f"The variable {name} is not set. Set it for `serve` and for every worker.")
        return os.environ[name]
    try:
        return _cipher().decrypt(connection.encrypted_password).decode() if connection.encrypted_password else ""
    except InvalidToken:
        raise InputError(
            f"The password of {connection} was saved under another secret key. An admin must enter it again."
        ) from None


def _cipher() -> Fernet:
    return Fernet(urlsafe_b64encode(salted_hmac("connections", "passwords", algorithm="sha256").digest()))
