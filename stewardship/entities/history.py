"""What has happened to an entity: records that came and went, and what people decided."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Q
from django.utils.translation import gettext as _

from stewardship.campaigns.access import Access
from stewardship.campaigns.values import masked, shown
from stewardship.entities.entity import Entity
from stewardship.entities.models import Clearance, Generation, Membership, Override
from stewardship.labels.models import Action, Decision, SettledPair, Verdict
from stewardship.sources.models import Record

_MOST_ROWS = 2_000
_LINES_OF_AN_EVENT = 6
_SIGNS = {Verdict.MATCH.value: "=", Verdict.DISTINCT.value: "≠", Verdict.UNSURE.value: "?"}


@dataclass(frozen=True)
class Event:
    at: datetime
    title: str
    lines: list[str]
    action: Action | None = None

    @property
    def shown_lines(self) -> list[str]:
        more = len(self.lines) - _LINES_OF_AN_EVENT
        return (
            self.lines
            if more <= 1
            else [*self.lines[:_LINES_OF_AN_EVENT], _("and %(number)s more") % {"number": f"{more:,}"}]
        )


def history(entity: Entity, access: Access) -> list[Event]:
    """The events of an entity's history, the latest first."""
    rows = Membership.objects.filter(campaign=entity.golden.campaign_id, entity_id=entity.id)
    spans = list(rows.filter(since__lte=entity.publication.generation).order_by("-since")[:_MOST_ROWS])
    events = [*_comings_and_goings(entity, spans), *_actions(entity, {span.record_id for span in spans}, access)]
    return sorted(events, key=lambda event: event.at, reverse=True)


def _comings_and_goings(entity: Entity, spans: list[Membership]) -> Iterator[Event]:
    now, records = entity.publication.generation, {span.record_id for span in spans}
    begun = {(span.since, span.record_id): span for span in spans}
    ended = {(span.until, span.record_id): span for span in spans if span.until and span.until <= now}
    others = Membership.objects.filter(record__in=records).exclude(entity_id=entity.id)
    elsewhere = list(others.values_list("since", "until", "record", "entity_id"))
    came_from = {(until, record): entity_id for _since, until, record, entity_id in elsewhere}
    went_to = {(since, record): entity_id for since, _until, record, entity_id in elsewhere}
    named, lines = Record.objects.select_related("source").in_bulk(records), defaultdict(list)
    for key in sorted(begun.keys() | ended.keys()):
        generation, record = key
        if key not in ended:
            line = _("%(record)s joined from %(entity)s") if key in came_from else _("%(record)s joined")
        elif key not in begun:
            line = _("%(record)s left for %(entity)s") if key in went_to else _("%(record)s was removed")
        elif begun[key].version_id != ended[key].version_id:
            line = _("%(record)s changed in its source")
        else:
            continue
        lines[generation].append(line % {"record": named[record], "entity": came_from.get(key) or went_to.get(key)})
    generations = Generation.objects.filter(campaign=entity.golden.campaign_id, number__in=lines).select_related("run")
    for one in generations:
        title = _("Run %(number)s") % {"number": one.run.number} if one.run else _("Rebuilt after a decision")
        yield Event(one.at, title, lines[one.number])


def _actions(entity: Entity, records: set[int], access: Access) -> Iterable[Event]:
    """An event for each action on the entity. A former member's decisions count only if both ends were members."""
    present = records & entity.versions.keys()
    about = Q(left__in=present) | Q(right__in=present) | Q(left__in=records, right__in=records)
    related = ("left__source", "right__source", "action__by", "action__undone_by")
    decisions = Decision.objects.filter(about, right__isnull=False).select_related(*related)
    lines = defaultdict(list)
    for one in list(decisions.order_by("-pk")[:_MOST_ROWS])[::-1]:
        lines[one.action].append(f"{one.left} {_SIGNS.get(one.verdict, 'and')} {one.right}")
    settled = SettledPair.objects.filter(about, settlement__action__isnull=False)
    related_actions = ("settlement__action__by", "settlement__action__undone_by")
    for pair in settled.select_related(*related[:2], *related_actions).order_by("-pk")[:_MOST_ROWS]:
        assert pair.settlement.action
        said = lines[pair.settlement.action]
        said += [] if said else [pair.settlement.name]
        said.append(f"{pair.left} {_SIGNS[pair.settlement.verdict]} {pair.right}")
    for chosen in entity.all_overrides.reaches:
        lines[chosen.decision.action].append(f"{chosen.column}: {_change(entity, chosen, access)}")
    answers = Clearance.objects.filter(campaign=entity.golden.campaign_id, entity_id=entity.id).order_by("pk")
    for answer in answers.select_related("decision__action__by", "decision__action__undone_by"):
        outcome = "the new value is accepted" if answer.accepts else "the old value is kept"
        lines[answer.decision.action].append(f"{answer.column}: {outcome}")
    for action, said in lines.items():
        title = _("%(action)s by %(user)s") % {"action": action.get_kind_display(), "user": action.by}
        yield Event(action.at, title, said, action)


def _change(entity: Entity, chosen: Override, access: Access) -> str:
    """Describe an override. A value that has gone with other records is not shown, since it is theirs."""
    overrides, is_split = entity.all_overrides, chosen.decision.action.kind == Action.Kind.SPLIT
    # Nobody can mark a column that the records no longer have.
    is_masked = chosen.column in access.masked or (bool(access.masked) and chosen.column not in entity.run.columns)

    def quoted(value: str) -> str:
        return f"“{masked(value) if is_masked else shown(access, chosen.column, value)}”"

    if chosen.value is None:
        after = _("a value that was erased") if chosen.holders else _("the rules' choice")
    else:
        after = quoted(chosen.value) if overrides.holders(chosen) else _("a value of records that have left")
    if chosen.reason and overrides.holders(chosen):
        after += ", overruling a check" if is_masked else f", overruling a check: {chosen.reason}"
    return after if is_split else f"{quoted(chosen.before)} → {after}"
