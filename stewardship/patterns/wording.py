"""What a pattern's answers prove, and how its pairs agree, as pages show them."""

from dataclasses import dataclass
from math import floor

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from matching.cluster import MATCH
from matching.patterns import BLANK, DIFFERENT, SAME, SIMILAR, Evidence
from stewardship.patterns.board import Row
from stewardship.patterns.names import trait_titles

_LEVELS = {
    SAME: ("same", "=", gettext_lazy("same")),
    SIMILAR: ("similar", "≈", gettext_lazy("similar")),
    DIFFERENT: ("different", "≠", gettext_lazy("different")),
    BLANK: ("blank", "·", gettext_lazy("missing")),
}
_MOSTLY, _MOST_SHOWN = 0.7, 8


@dataclass(frozen=True)
class Usual:
    """How most of a pattern's pairs stand on one trait."""

    title: str
    level: str
    sign: str
    word: str
    share: float


def usual(row: Row) -> list[Usual]:
    doubts = row.board.doubts
    titles, found = trait_titles(doubts.traits, row.board.publication.campaign), []
    for trait, shares in zip(doubts.traits, doubts.shares(row.standing.among & doubts.is_open), strict=True):
        letter = max(shares, key=shares.__getitem__)
        is_told_in_parts = trait.type == "person_name" and not trait.part
        if (
            (trait.is_worth_naming or letter == DIFFERENT)
            and trait.is_main
            and not is_told_in_parts
            and letter != BLANK
            and shares[letter] >= _MOSTLY
        ):
            level, sign, word = _LEVELS[letter]
            found.append(Usual(titles[trait.name], level, sign, str(word), shares[letter]))
    return found[:_MOST_SHOWN]


def proof(evidence: Evidence) -> str:
    """The answers so far and their bound, in a sentence."""
    if not evidence.counted:
        return _("No drawn pair has an answer yet.")
    figures = {
        "agreeing": intcomma(evidence.agreeing),
        "counted": intcomma(evidence.counted),
        "rest": intcomma(evidence.rest),
        "share": floor(100 * evidence.proven_share + 1e-9),
    }
    is_same = evidence.verdict == MATCH
    if not evidence.proves_most and is_same:
        return _("%(agreeing)s of %(counted)s the same, which does not yet show what the rest are.") % figures
    if not evidence.proves_most:
        return _("%(agreeing)s of %(counted)s different, which does not yet show what the rest are.") % figures
    if is_same:
        said = _(
            "%(agreeing)s of %(counted)s the same: with 95%% confidence, "
            "at least %(share)d%% of the other %(rest)s are."
        )
    else:
        said = _(
            "%(agreeing)s of %(counted)s different: with 95%% confidence, "
            "at least %(share)d%% of the other %(rest)s are."
        )
    return said % figures
