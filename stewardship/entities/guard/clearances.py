"""Which of an entity's changes a steward is asked about, recording the answer, and taking it back."""

import json
from collections.abc import Sequence
from hashlib import sha256

from django.utils.translation import gettext as _

from matching.normalise import BANK_DETAILS
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.entities.contents import guarded_columns
from stewardship.entities.entity import Entity
from stewardship.entities.guard.changes import Standing, changed_rows, changes_in
from stewardship.entities.models import Clearance
from stewardship.labels import decisions
from stewardship.labels.decisions import Refused
from stewardship.labels.models import Action, Decision, Origin
from stewardship.runs.models import Publication, Run


def unanswered(changes: Sequence[Standing], run: Run) -> list[Standing]:
    """The changes that wait for an answer. A bank detail brings along those that were refused: it is one account."""
    kinds = guarded_columns(run)
    refused = [one for one in changes if not one.is_accepted and kinds.get(one.change.column) in BANK_DETAILS]
    along = refused if any(one.answer is None for one in refused) else []
    return [one for one in changes if one.answer is None or one in along]


def last_answered(changes: Sequence[Standing]) -> list[Standing]:
    latest = max((one.answer.decision_id for one in changes if one.answer), default=None)
    return [one for one in changes if one.answer and one.answer.decision_id == latest]


def identity(changes: Sequence[Standing]) -> int:
    """A number that an answer sends back, and that differs once any of the values has changed again."""
    named = sorted((one.entity_id, one.change.column, one.change.since) for one in changes)
    return int(sha256(json.dumps(named).encode()).hexdigest()[:12], 16)


def clear(action: Action, entity: Entity, changes: Sequence[Standing], *, accepts: bool) -> None:
    """Accept the new values or keep the old ones. A worker then rebuilds the entity."""
    about = {"campaign_id": action.campaign_id, "left_id": entity.golden.survivor.record_id}
    about |= {"left_version_id": entity.golden.survivor_id}
    decision = Decision(**about, action=action, origin=Origin.REVIEW, steward=action.by.username, at=action.at)
    decisions.append(action, [decision])
    for change in (one.change for one in changes):
        named = {"entity_id": entity.id, "column": change.column, "since": change.since}
        made = Clearance.objects.create(campaign_id=action.campaign_id, decision=decision, **named, accepts=accepts)
        _log(action, made, "waiting", _outcome(made))


def take_back_clearances(action: Action, undoing: Action) -> None:
    """An answer stops counting once its action is undone. That is refused if it cannot restore the old value."""
    if not (made := list(Clearance.objects.filter(decision__action=action).select_related("decision"))):
        return
    rows = changed_rows(Publication.of(action.campaign), {one.entity_id for one in made})
    for one in made:
        present = {(change.column, change.since) for change in changes_in(rows.get(one.entity_id, ""))}
        if one.accepts and (one.column, one.since) not in present:
            told = _(
                "The %(column)s of %(entity)s has moved on since, so that can no longer be undone. Correct it instead."
            )
            raise Refused(told % {"column": one.column, "entity": one.entity_id})
        _log(undoing, one, _outcome(one), "waiting")
    decisions.append(undoing, [decisions.reversal(one, undoing) for one in dict.fromkeys(one.decision for one in made)])


def _outcome(clearance: Clearance) -> str:
    return "the new value accepted" if clearance.accepts else "the old value kept"


def _log(action: Action, clearance: Clearance, before: str, after: str) -> None:
    what = f"{action.get_kind_display()}: a change of {clearance.column}"
    log(action.campaign_id, action.by, Event.OVERRIDE, what, before=before, after=after, entity_id=clearance.entity_id)
