"""The one way in which a record's value reaches a person."""

from stewardship.campaigns.access import Access

_REORDERING = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])
"""The invisible characters that change the order in which text is drawn. With them, 1234 can look like 4321."""


def shown(access: Access, column: str, value: str) -> str:
    """A value of a column, as this member may see it."""
    return value.translate(_REORDERING).strip()
