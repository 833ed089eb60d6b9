"""The third record that competes with one of a pair for the other."""

from dataclasses import dataclass

from django.db.models import Q

from matching.cluster import DISTINCT, FITS_TWO, KEPT_APART
from stewardship.entities.entity import WITH_VALUES
from stewardship.entities.models import Membership
from stewardship.review.questions import Question
from stewardship.runs.models import Pair

_PAIRS_READ = 30
_HELD_DOWN_FROM = -1.0
"""The log odds that other candidates must have cost a learned score, for the best of them to be worth a look."""


@dataclass(frozen=True)
class Rival:
    member: Membership
    fits: int
    """The record of the pair that it fits too: 0 for the left, 1 for the right."""
    score: int
    is_joined: bool
    """Whether it is in that record's entity already."""


def rival_of(question: Question, pair: Pair) -> Rival | None:
    """The best competing candidate, if competition is why the pair is in doubt."""
    is_held = pair.held in (FITS_TWO, KEPT_APART)
    if not is_held and (pair.figures.get("part..others") or 0) > _HELD_DOWN_FROM:
        return None
    generation, ends = question.publication.generation, [member.record_id for member in question.members]
    around = Pair.objects.at(generation).filter(
        Q(left__in=ends) | Q(right__in=ends), score__gte=0 if is_held else pair.score
    )
    best = around.exclude(pk=pair.pk).exclude(band=DISTINCT).order_by("-score", "left", "right")[:_PAIRS_READ]
    links = [
        (ends.index(end), third, score, held)
        for left, right, score, held in best.values_list("left", "right", "score", "held")
        for end, third in ((left, right), (right, left))
        if end in ends and third not in ends
    ]
    found = Membership.objects.at(generation).filter(record__in=[third for _, third, _, _ in links])
    thirds = {member.record_id: member for member in found.select_related(*WITH_VALUES)}
    entities = [member.entity_id for member in question.members]
    filled = [sum(bool(own[column].strip()) for column in question.run.field_columns) for own in question.values]
    # A record that fits two entities is the sparser of the pair, and both its pairs are held for that.
    links.sort(key=lambda link: (link[3] != FITS_TWO, filled[link[0]]) if pair.held == FITS_TWO else (False, 0))
    for side, third, score, _ in links:
        if (member := thirds.get(third)) and member.entity_id != entities[1 - side]:
            is_joined = member.entity_id == entities[side]
            if not is_joined or pair.held == KEPT_APART:
                return Rival(member, side, score or 0, is_joined)
    return None
