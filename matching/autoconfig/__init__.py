"""A rule set from the data alone."""

from matching.autoconfig.alignment import guess_renames
from matching.autoconfig.columns import profile
from matching.autoconfig.contents import Contents, find_contents, looks_sensitive
from matching.autoconfig.fields import ChosenFields, choose_fields, entities_for
from matching.autoconfig.headers import hints
from matching.autoconfig.kinds import KINDS, UNUSED
from matching.autoconfig.proposal import Proposal, draft, propose
from matching.autoconfig.reading import Reading, align_sources, read_columns
from matching.autoconfig.safeguards import unchecked_columns, with_safeguards

__all__ = [
    "KINDS",
    "UNUSED",
    "ChosenFields",
    "Contents",
    "Proposal",
    "Reading",
    "align_sources",
    "choose_fields",
    "draft",
    "entities_for",
    "find_contents",
    "guess_renames",
    "hints",
    "looks_sensitive",
    "profile",
    "propose",
    "read_columns",
    "unchecked_columns",
    "with_safeguards",
]
