"""The one way in which a record's value reaches a person."""

from collections.abc import Mapping

from stewardship.campaigns.access import Access

MASK = "••••••"
"""It stands for any value, and so tells nothing of one, not even its length."""
_REORDERING = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])
"""The invisible characters that change the order in which text is drawn. With them, 1234 can look like 4321."""


def shown(access: Access, column: str, value: str, *, exact: bool = False) -> str:
    """A value of a column, as this member may see it. A program gets it `exact`, and a person `legible`."""
    if column in access.masked:
        return masked(value)
    if value.strip() and column in access.campaign.sensitive_columns:
        access.revealed.add(column)
    return value if exact else legible(value)


def shown_record(access: Access, values: Mapping[str, str]) -> dict[str, str]:
    """A record's values for a program."""
    sensitive = access.campaign.sensitive_columns
    return {name: shown(access, name, one, exact=True) if name in sensitive else one for name, one in values.items()}


def masked(value: str) -> str:
    return MASK if value.strip() else ""


def legible(value: str) -> str:
    return value.translate(_REORDERING).strip()
