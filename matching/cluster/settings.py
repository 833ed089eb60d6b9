"""The settings of clustering, which rule files call `grouping`."""

from pydantic import Field

from matching.core import Settings, Share


class Clustering(Settings):
    support: Share = Field(
        0.5,
        title="Support for joining groups",
        description="Two groups join only if the mean score across them is this share of the merge threshold; a pair "
        "below review counts as 0. At 0, or when a linked source repeats, any chain of merging pairs joins.",
    )
    largest: int | None = Field(
        None,
        ge=2,
        title="Largest group",
        description="Scores join no more than this many different records, and the pairs between the parts of a larger "
        "group go to review. Copies count as one, and answers can join any number. Left out, there is no limit.",
    )
    bridges: int | None = Field(
        None,
        ge=2,
        title="Sparse records needed to join two groups",
        description="A sparse record that fits two groups goes to review, unless this many different ones fit the same "
        "two, which suggests that they are one. Left out, it always does.",
    )
