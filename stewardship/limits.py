"""The limits on input, each of which can be set in the environment; see docs/limits.md."""

import os
from dataclasses import fields

from matching.core import Limits


def _setting(name: str, default: int) -> int:
    text = os.environ.get(variable := f"STEWARDSHIP_{name.upper()}", "").strip() or str(default)
    if not (text.isdecimal() and int(text)):
        raise SystemExit(f"{variable} must be a whole number above 0, not {text!r}.")
    return int(text)


LIMITS = Limits(*(_setting(limit.name, getattr(Limits, limit.name)) for limit in fields(Limits)))
MAX_API_ITEMS = _setting("max_api_items", 1_000)
MAX_API_CALLS = _setting("max_api_calls", 12_000)
"""By one account in a minute."""
