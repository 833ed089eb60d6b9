"""A rule set from the data alone."""

from matching.autoconfig.columns import guess_renames, hints, profile
from matching.autoconfig.proposal import Proposal, propose

__all__ = ["Proposal", "guess_renames", "hints", "profile", "propose"]
