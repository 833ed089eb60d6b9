"""The codes that an authenticator app would show, by another library than the one that checks them."""

from base64 import b32decode
from time import time

from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor.totp import TOTP


def code_of(key, seconds_ahead=0):
    return TOTP(b32decode(key), 6, SHA1(), 30).generate(time() + seconds_ahead).decode()
