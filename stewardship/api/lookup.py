"""The operation that finds the published records that match one new record."""

from functools import lru_cache
from typing import Annotated, Literal

import polars as pl
from ninja import Router
from pydantic import BaseModel, Field

from matching.core import InputError
from matching.incremental import Lookup
from matching.model import FULL, NO_VETO, points
from stewardship.accounts.access import Request
from stewardship.api.access import allowed, published
from stewardship.api.schemas import RecordName, Sent, Text
from stewardship.entities.contents import guarded_columns
from stewardship.entities.entity import WITH_SURVIVOR, WITH_VALUES, golden_values
from stewardship.entities.models import Membership, golden_records
from stewardship.runs.files import RunFiles
from stewardship.runs.models import Publication, Run

router = Router(tags=["Entities"])


class NewRecord(Sent):
    values: dict[Text, Annotated[Text, Field(max_length=10_000)] | None] = Field(
        description="By column.", max_length=1_000
    )
    source: Text | None = Field(None, description="The source whose column names and formats the values have.")
    limit: int = Field(10, ge=1, le=100)


class Candidate(RecordName):
    entity_id: str
    score: float
    band: Literal["merge", "review", "distinct"]
    rule: str
    veto: str | None = Field(description="The field that holds the two apart, whatever the score.")
    similarity: dict[str, float] = Field(description="By field, from 0 to 1.")
    values: dict[str, str] = Field(description="The record's own, but its entity's bank details and tax ids.")


class Candidates(BaseModel):
    items: list[Candidate] = Field(description="The best first.")


@router.post("/campaigns/{int:campaign_id}/match", response=Candidates)
def match_record(request: Request, campaign_id: int, sent: NewRecord) -> object:
    """Find and score the candidates for one record, by the published run's rules. Nothing is stored."""
    publication, run = published(allowed(request, campaign_id).campaign)
    if sent.source is not None and sent.source not in run.shared_names:
        raise InputError(f"source: there is no source {sent.source!r}. There are: {', '.join(run.shared_names)}.")
    lookup, records = _lookup(run, run.published_at)
    pairs = lookup({column: value or "" for column, value in sent.values.items()}, sent.source).head(sent.limit)
    ids = records.gather(pairs["row"]).to_list()
    members = Membership.objects.at(publication.generation).filter(record__in=ids).select_related(*WITH_VALUES)
    by_record = {one.record_id: one for one in members}
    guarded = _guarded_values(publication, run, {one.entity_id for one in by_record.values()})
    found = zip(ids, pairs.iter_rows(named=True), strict=True)
    return Candidates(
        items=[_candidate(by_record[record], pair, run, guarded) for record, pair in found if record in by_record]
    )


def _guarded_values(publication: Publication, run: Run, ids: set[str]) -> dict[str, dict[str, str]]:
    """The entities' golden values in the guarded columns. A record's own may be one that nobody has accepted."""
    if not (columns := guarded_columns(run)):
        return {}
    found = golden_records(publication).filter(entity_id__in=ids).select_related(*WITH_SURVIVOR)
    golden = {one.entity_id: golden_values(one, run) for one in found}
    return {entity_id: {name: values[name] for name in columns} for entity_id, values in golden.items()}


def _candidate(member: Membership, pair: dict[str, int], run: Run, guarded: dict[str, dict[str, str]]) -> Candidate:
    rules, is_vetoed = run.rules, pair["veto"] != NO_VETO
    reached = (band for band in ("merge", "review") if pair["score"] >= points(getattr(rules.thresholds, band)))
    similarities = {field.name: pair[f"similarity.{field.name}"] for field in rules.fields}
    return Candidate.model_validate(
        {
            **RecordName.of(member.record).model_dump(),
            "entity_id": member.entity_id,
            "score": pair["score"] / FULL,
            "band": "distinct" if is_vetoed else next(reached, "distinct"),
            "rule": pair["rule"],
            "veto": rules.vetoes[pair["veto"]].field if is_vetoed else None,
            "similarity": {name: value for name, value in similarities.items() if value is not None},
            "values": run.values_of(member.version) | guarded.get(member.entity_id, {}),
        }
    )


@lru_cache(maxsize=2)
def _lookup(run: Run, published_at: object) -> tuple[Lookup, pl.Series]:
    """A run's index and its record ids. `published_at` only serves as part of the cache's key."""
    prepared = RunFiles(run).prepared()
    return Lookup(prepared), prepared.records.ids["record"]
