"""A run's summary, as one member may see it."""

from typing import Any

from stewardship.campaigns.access import Access
from stewardship.campaigns.values import MASK
from stewardship.runs.models import Run


def shown_summary(run: Run, access: Access) -> dict[str, Any]:
    """Warnings and the keys of blocks quote values of any column, so whoever has a masked one gets neither."""
    if not (run.summary and access.masked):
        return dict(run.summary)
    passes = [
        one | {"largest_blocks": [block | {"key": MASK} for block in one["largest_blocks"]]}
        for one in run.summary.get("passes", [])
    ]
    return dict(run.summary) | {"passes": passes, "warnings": []}
