"""Which actions a page may offer to undo."""

from collections.abc import Iterable

from django.db.models import F

from stewardship.campaigns.access import Access
from stewardship.labels import decisions
from stewardship.labels.models import Action, Label

_MOST_LABELS_TRIED = 500
"""Trying out the undoing of a larger action would hold a page up, so it is offered untried."""


def undoable(actions: Iterable[Action | None], access: Access) -> set[int]:
    """The ids of those actions whose undoing would not be refused to this person, as things stand."""
    allowed = {action.pk: action for action in actions if action and action.may_be_undone(access)}
    if not allowed:
        return set()
    answered_since = Action.objects.filter(
        pk__in=allowed,
        answers__is_standing=True,
        answers__task__answers__is_standing=True,
        answers__task__answers__pk__gt=F("answers__pk"),
    )
    standing = Action.objects.filter(pk__in=allowed, undone_by=None).exclude(batch__holds=False)
    ids = set(standing.exclude(pk__in=answered_since.values("pk")).values_list("pk", flat=True))
    # Taking a label away contradicts nothing. Only the earlier label that comes back in its place can.
    replacing = Label.objects.filter(decision__action__in=ids, decision__supersedes__isnull=False)
    doubtful = set(replacing.values_list("decision__action", flat=True).distinct())
    return ids - {pk for pk in doubtful if _would_contradict(allowed[pk], access)}


def _would_contradict(action: Action, access: Access) -> bool:
    if Label.objects.filter(decision__action=action)[_MOST_LABELS_TRIED:].exists():
        return False
    undoing = Action(campaign=access.campaign, kind=Action.Kind.UNDO, by=access.user)
    try:
        decisions.refuse_contradictions(decisions.reversed_labels(action, undoing))
    except decisions.Contradiction:
        return True
    return False
