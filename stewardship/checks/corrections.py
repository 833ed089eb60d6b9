"""Give one correction to all the golden records that have like values, as one action."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.access import Access
from stewardship.checks.queue import like_values
from stewardship.entities.contents import guarded_columns
from stewardship.entities.corrections import Choice, check_typed, in_the_log
from stewardship.entities.models import Override, crosswalk
from stewardship.entities.overrides import EntityOverrides, Versions, overrides_by_entity
from stewardship.entities.staleness import Amendable
from stewardship.labels.batches import Work, write_batch
from stewardship.labels.decisions import Changes, Refused
from stewardship.labels.implications import Ends
from stewardship.labels.models import Action, Decision, Origin
from stewardship.runs.models import Publication
from stewardship.storage.rows import Guard, narrowed, short_transaction, write_batches

_ROWS_FOR_AN_ENTITY = 10
"""A decision and an override, which the ORM writes."""


@dataclass(frozen=True)
class Correction:
    column: str
    value: str
    """Any one of the like values."""
    typed: str | None
    """None keeps each value as it is, which takes a reason."""
    reason: str = ""
    count: int | None = None
    """How many golden records the steward saw with such a value."""
    only: Collection[str] | None = None
    """The ids of the entities to correct, if not all."""


def correct_like_values(correction: Correction, access: Access) -> Action:
    """Override the value in each entity. All take effect in one transaction, however many are written before it."""
    access.require_deciding_alone()
    access.require_seeing([correction.column])
    action = Action(campaign=access.campaign, kind=Action.Kind.OVERRIDE, by=access.user)
    write_batch(_Correcting(action, correction))
    return action


@dataclass
class _Correcting(Work):
    correction: Correction

    def plan(self) -> Changes:
        self._overrides = list(_overrides(Publication.of(self.action.campaign), self.correction))
        return {}

    def revise(self, pairs: set[Ends]) -> Changes:
        return {}

    def write_beside(self, guard: Guard) -> None:
        action = self.action
        about = {"campaign_id": action.campaign_id, "action": action, "steward": action.by.username, "at": action.at}
        for some in write_batches(self._overrides, _ROWS_FOR_AN_ENTITY):
            with short_transaction(guard):
                made = Decision.stored.bulk_create(
                    Decision(**about, origin=Origin.SEARCH, left_id=record, left_version_id=version)
                    for _override, record, version in some
                )
                overrides = [planned[0] for planned in some]
                for decision, override in zip(made, overrides, strict=True):
                    override.decision = decision
                Override.objects.bulk_create(overrides)

    def finish(self) -> None:
        first = self._overrides[0][0]
        what = f"Override: {first.column}, in {len(self._overrides):,} golden records with like values"
        log(
            first.campaign_id,
            self.action.by,
            Event.OVERRIDE,
            what,
            before="against a constraint",
            after=in_the_log(first),
        )


def _overrides(publication: Publication, correction: Correction) -> Iterator[tuple[Override, int, int]]:
    """Each entity's override, with a member and its version for the decision to name."""
    run, column, campaign = publication.run, correction.column, publication.campaign
    found = dict(like_values(publication, column, correction.value).values_list("golden__entity_id", "value"))
    if correction.count not in (None, len(found)) and found:
        told = _("Nothing was saved, because the number of golden records with that value is now %(count)s.")
        raise Amendable(told % {"count": f"{len(found):,}"})
    wanted = sorted(found.keys() if correction.only is None else set(correction.only))
    if run is None or not wanted or not found.keys() >= set(wanted):
        raise Refused(_("Nothing was saved, because those golden records no longer wait with that value."))
    if correction.typed and len(wanted) > 1 and column in guarded_columns(run) and not _is_a_code(correction.value):
        raise Amendable(_("A bank account or tax id is one party's own. Correct these golden records one at a time."))
    texts = {one: found[one].strip() if correction.typed is None else correction.typed for one in wanted}
    overruled = {
        text: check_typed(campaign, run, column, Choice(typed=text, reason=correction.reason))
        for text in set(texts.values())
    }
    members = defaultdict[str, Versions](dict)
    for rows in narrowed(crosswalk(publication), "entity_id", wanted):
        for entity_id, record, version in rows.values_list("entity_id", "record", "version"):
            members[entity_id][record] = version
    earlier = overrides_by_entity(publication, [record for versions in members.values() for record in versions])
    for entity_id, text in texts.items():
        versions, dormant = members[entity_id], earlier.get(entity_id, EntityOverrides()).dormant_holders(column)
        records = {
            "members": sorted({*versions, *dormant}),
            "holders": sorted(versions),
            "seen": sorted(versions.values()),
        }
        excused = {"overruled": overruled[text], "reason": correction.reason.strip() if overruled[text] else ""}
        about = {"campaign": campaign, "entity_id": entity_id, "column": column, "before": found[entity_id]}
        yield Override(value=text, **about, **records, **excused), *min(versions.items())


def _is_a_code(value: str) -> bool:
    """Whether entities that share a faulty value could share the right one. Those that say "unknown" do not."""
    return len({character for character in value if character.isdigit()}) > 2
