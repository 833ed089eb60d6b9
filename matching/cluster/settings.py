"""The settings of clustering, which rule files call `grouping`."""

from pydantic import Field

from matching.core import Settings, Share


class Clustering(Settings):
    support: Share = Field(
        0.5,
        title="Support for joining groups",
        description="Two groups join only if the mean score across them is this share of the merge threshold; a pair "
        "below review counts as 0. At 0 any chain of merging pairs joins.",
    )
    bridges: int | None = Field(
        None,
        ge=2,
        title="Sparse records needed to join two groups",
        description="A sparse record that fits two groups goes to review, unless this many different ones fit the same "
        "two, which suggests that they are one. Left out, it always does.",
    )
