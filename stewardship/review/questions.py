"""What a task asks, according to the published results."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from matching.io import find_column
from matching.normalise import FIELD_TYPES, normalise_values
from stewardship.campaigns.access import Access
from stewardship.entities.entity import Entity, entity_of, ordered_columns
from stewardship.entities.guard.changes import Standing
from stewardship.entities.guard.clearances import identity, last_answered, unanswered
from stewardship.entities.models import Membership, golden_records
from stewardship.labels.implications import Chain, Known
from stewardship.labels.models import Label
from stewardship.relations.suggestions import suggested_for
from stewardship.review.models import Outcome, Queue, Reason, State, Task
from stewardship.runs.models import Pair, Publication, Run

_SHOWN = ("version__load", "version__record__source")


@dataclass(frozen=True)
class Question:
    task: Task
    publication: Publication
    run: Run
    members: list[Membership]
    """The records to show, as they are now."""
    entity: Entity | None = None
    """For a golden record."""
    changes: Sequence[Standing] = ()
    """For a guarded one, those that are asked about."""

    @cached_property
    def values(self) -> list[dict[str, str]]:
        return [self.run.values_of(member.version) for member in self.members]

    @property
    def seen(self) -> list[int]:
        """The versions that an answer is about or, for changes, the number that names them."""
        if self.changes:
            return [identity(self.changes)]
        return sorted(self.entity.versions.values()) if self.entity else [one.version_id for one in self.members]

    @cached_property
    def sizes(self) -> dict[str, int]:
        ids = {member.entity_id for member in self.members}
        return dict(golden_records(self.publication).filter(entity_id__in=ids).values_list("entity_id", "size"))

    @cached_property
    def pair(self) -> Pair | None:
        pairs = Pair.objects.at(self.publication.generation)
        return pairs.filter(left=self.task.left_id, right=self.task.right_id).first()

    @cached_property
    def suggested_relation(self) -> str | None:
        return suggested_for(self.publication, self.members, self.sizes)

    @cached_property
    def known(self) -> Known:
        """What the labels of other pairs imply around the pair."""
        return Known(self.task.ends, without=[self.task.ends])

    @cached_property
    def label(self) -> Label | None:
        if self.task.ends not in self.known.labelled:
            return None
        labels = Label.objects.filter(left=self.task.left_id, right=self.task.right_id)
        return labels.select_related("decision").first()

    @cached_property
    def implied(self) -> Chain | None:
        """What other labels say of the pair."""
        return self.known.chain(self.task.ends) if self.known.verdict(self.task.ends) else None

    @cached_property
    def columns(self) -> list[str]:
        """The columns in which a golden value is to be chosen."""
        assert self.entity
        if self.changes:
            return [one.change.column for one in self.changes]
        offered = {name: {own[name].strip() for own in self.values} - {""} for name in self.run.columns}
        disputed = [name for name, values in offered.items() if len(values) > 1]
        if self.task.reason != Reason.ASKED:
            watched = set(disputed).intersection(self.publication.campaign.golden_columns) - set(self.entity.overrides)
            meant = {name: meanings(self.run, name, pl.Series(list(offered[name]))) for name in watched}
            disputed = [name for name, values in meant.items() if values.drop_nulls().n_unique() > 1]
        wanted = {*disputed, *self.entity.outdated_columns, *(one.column for one in self.entity.withheld)}
        return [name for name in ordered_columns(self.run) if name in wanted]

    def masked_columns(self, access: Access) -> list[str]:
        """Those of `columns` that this member cannot decide, as they cannot see their values."""
        return [name for name in self.columns if name in access.masked] if self.entity and access.masked else []

    def is_barred_to(self, access: Access) -> bool:
        """Whether their answer would settle a masked value. A check that someone asked for may leave it open."""
        masked = self.masked_columns(access)
        may_leave_some = self.task.reason == Reason.ASKED and self.task.state != State.TO_VALIDATE and not self.changes
        return bool(masked) and not (may_leave_some and len(masked) < len(self.columns))


def question_of(task: Task, publication: Publication) -> Question | None:
    """A task's question, or None if there is nothing left to ask, as when its records have been removed."""
    if (run := publication.run) is None:
        return None
    if task.queue == Queue.GUARDED:
        return _about_changes(task, publication, run)
    if task.queue == Queue.GOLDEN:
        entity = entity_of(publication, task.left_id)
        question = entity and Question(task, publication, run, entity.members(), entity)
        return question if question and question.columns else None
    members = Membership.objects.at(publication.generation).filter(record__in=task.records or task.ends)
    ordered = members.select_related(*_SHOWN).order_by(*["entity_id"] * (not task.is_pair), "record")
    found = [member for member in ordered if member.campaign_id == publication.campaign_id]
    for member in found:
        member.record = member.version.record
    # A task is named by its records, which need not be read again.
    records = {member.record_id: member.record for member in found}
    if task.left_id in records and task.right_id in records:
        task.left, task.right = records[task.left_id], records[task.right_id]
    return Question(task, publication, run, found) if len(found) > 1 else None


def _about_changes(task: Task, publication: Publication, run: Run) -> Question | None:
    """The changes that wait. A task that has been answered, or that someone has reopened, shows its last ones."""
    if (entity := entity_of(publication, task.left_id)) is None:
        return None
    looks_back = task.reason == Reason.ASKED or task.outcome == Outcome.ANSWERED
    changes = unanswered(entity.changes, run) or (last_answered(entity.changes) if looks_back else [])
    return Question(task, publication, run, entity.members(), entity, changes) if changes else None


def meanings(run: Run, column: str, values: pl.Series) -> pl.Series:
    """Normalise a column's values, so that spellings do not count as disputes. Blanks and placeholders become null."""
    rules = run.rules
    for field in rules.fields:
        # Dates and numbers are left as they are, since each source can have its own way of writing them.
        if [find_column(run.columns, name) for name in field.read_from] == [column] and not FIELD_TYPES[
            field.type
        ].format:
            return normalise_values(values, field, rules.placeholders, rules.formats).text(field.name)
    return values.str.to_lowercase().str.replace_all(r"\s+", " ").str.strip_chars().replace("", None)
