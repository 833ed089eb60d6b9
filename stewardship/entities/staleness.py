"""Refuse a change to an entity that is no longer as the steward saw it."""

from collections.abc import Collection, Iterator, Mapping

from django.utils.crypto import salted_hmac
from django.utils.text import Truncator

from stewardship.entities.entity import Entity, shown_values
from stewardship.labels.decisions import Refused
from stewardship.sources.models import RecordVersion
from stewardship.storage.rows import narrowed

_CHANGES_TOLD = 8


class Amendable(Refused):
    """A refusal after which the form is shown again with what was entered, so that it can be amended."""


def fingerprint(column: str, value: str) -> str:
    """A digest that a form sends back in place of a value that it showed, since browsers alter line ends.

    It is keyed, and differs by column, so that nobody can try out what a masked value is.
    """
    return salted_hmac(f"shown {column}", value, algorithm="sha256").hexdigest()[:16]


def refuse_if_changed(entity: Entity, seen: Collection[int], shown: Mapping[str, str] | None = None) -> None:
    """Refuse unless the members' versions are those `seen`, and the golden values have the fingerprints `shown`."""
    if changes := [*_of_members(entity, set(seen)), *_of_values(entity, shown or {})]:
        more = [f"and {len(changes) - _CHANGES_TOLD:,} more"] * (len(changes) > _CHANGES_TOLD)
        told = "; ".join(changes[:_CHANGES_TOLD] + more)
        raise Amendable(f"Nothing was saved, because the entity has changed since you saw it: {told}.")


def _of_members(entity: Entity, seen: set[int]) -> Iterator[str]:
    if not (differing := seen.symmetric_difference(entity.versions.values())):
        return
    ours = RecordVersion.objects.filter(record__source__campaign=entity.golden.campaign_id)
    versions = [one for rows in narrowed(ours.select_related("record__source"), "pk", differing) for one in rows]
    were_members = {one.record_id for one in versions if one.pk in seen}
    for record in sorted({one.record for one in versions}, key=lambda record: record.pk):
        if record.pk not in entity.versions:
            yield f"{record} has left"
        else:
            yield f"{record} has {'changed in its source' if record.pk in were_members else 'joined'}"
    if len(versions) < len(differing):
        yield "it has other records"


def _of_values(entity: Entity, shown: Mapping[str, str]) -> Iterator[str]:
    values = shown_values(entity)
    for column in shown:
        if column in values and fingerprint(column, values[column]) != shown[column]:
            value = f"“{Truncator(values[column]).chars(100)}”" if values[column] else "blank"
            value = "another" if column in entity.publication.campaign.sensitive_columns else value
            by = f", set by {entity.overrides[column].decision.steward}" if column in entity.overrides else ""
            yield f"{column} is now {value}{by}"
