"""A campaign's entities as the specification's replies, with the values that one member may see."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from matching.io import find_column
from stewardship.api.reconciliation.queries import Extension, Query, column_named
from stewardship.campaigns.access import Access
from stewardship.campaigns.values import shown
from stewardship.entities.entity import WITH_SURVIVOR, golden_values, ordered_columns
from stewardship.entities.matches import EntityMatch, matching_entities
from stewardship.entities.models import Membership, entity_ids, golden_records
from stewardship.entities.search import search
from stewardship.runs.models import Publication, Run
from stewardship.storage.rows import narrowed

Reply = dict[str, Any]
_SUGGESTIONS, _VALUES_THAT_DESCRIBE, _LONGEST_ID = 10, 4, 20


def entity_type(access: Access) -> Reply:
    return {"id": "entity", "name": access.campaign.name}


@dataclass(frozen=True)
class Service:
    access: Access
    publication: Publication
    run: Run

    def reconcile(self, queries: Mapping[str, Query]) -> Reply:
        if not queries:
            return {}
        asked = list(queries.values())
        found = matching_entities(
            self.publication, [one.record(self.run) for one in asked], max(one.wanted for one in asked), self.access
        )
        named = self._present_ids(one.text for one in asked)
        values = self._values({*named.values(), *(one.entity_id for some in found for one in some)})

        def result(query: Query, matches: list[EntityMatch]) -> list[Reply]:
            own = named.get(query.text)
            by_id = [self.described(own, values[own]) | {"score": 100, "match": False, "features": []}] if own else []
            others = (
                self.described(one.entity_id, values[one.entity_id]) | _judged(one)
                for one in matches
                if one.entity_id != own
            )
            return [one | {"type": [entity_type(self.access)]} for one in [*by_id, *others][: query.wanted]]

        return {key: {"result": result(queries[key], matches)} for key, matches in zip(queries, found, strict=True)}

    def extend(self, extension: Extension) -> Reply:
        """An id that a merge has retired gives the values of the entity that it leads to, and an unknown one none."""
        columns = {one.id: column_named(self.run, one.id) for one in extension.properties}
        present = self._present_ids(extension.ids)
        values = self._values(present.values())

        def row(held: Mapping[str, str]) -> Reply:
            return {name: [{"str": held[column]}] if held.get(column) else [] for name, column in columns.items()}

        return {
            "meta": [{"id": name, "name": self.access.campaign.title_of(column)} for name, column in columns.items()],
            "rows": {one: row(values[present[one]] if one in present else {}) for one in extension.ids},
        }

    def suggest(self, prefix: str, cursor: int) -> list[Reply]:
        ids = (
            search(self.publication, prefix, self.access).entity_ids[cursor : cursor + _SUGGESTIONS]
            if prefix.strip()
            else []
        )
        values = self._values(ids)
        return [self.described(one, values[one]) | {"notable": [entity_type(self.access)]} for one in ids]

    def properties(self, wanted: str = "") -> list[Reply]:
        """The columns whose name or title has some text. Those that the rules compare come first."""
        every = [{"id": one, "name": self.access.campaign.title_of(one)} for one in ordered_columns(self.run)]
        return [one for one in every if any(wanted.strip().casefold() in text.casefold() for text in one.values())]

    def values_of(self, entity_id: str) -> dict[str, str]:
        return self._values([entity_id])[entity_id]

    def described(self, entity_id: str, values: Mapping[str, str]) -> Reply:
        """An entity is named by the rules' first field, and told from its namesakes by the next values."""
        naming = list(
            filter(None, (find_column(self.run.columns, name) for name in self.run.rules.fields[0].read_from))
        )
        further = [values[column] for column in self.run.field_columns if values[column] and column not in naming]
        name = " ".join(filter(None, map(values.get, naming))) or entity_id
        return {"id": entity_id, "name": name, "description": " · ".join(further[:_VALUES_THAT_DESCRIBE])}

    def _values(self, ids: Iterable[str]) -> dict[str, dict[str, str]]:
        """The golden values, so that a change which waits for a steward does not go out."""
        found = narrowed(golden_records(self.publication).select_related(*WITH_SURVIVOR), "entity_id", set(ids))
        golden = ((one.entity_id, golden_values(one, self.run)) for some in found for one in some)
        return {
            entity_id: {
                column: shown(self.access, column, values[column] or "") for column in ordered_columns(self.run)
            }
            for entity_id, values in golden
        }

    def _present_ids(self, texts: Iterable[str]) -> dict[str, str]:
        """Those of some texts that are entity ids, each with the id that it now leads to."""
        possible = {text: text.upper() for text in texts if 0 < len(text) <= _LONGEST_ID}
        given = narrowed(entity_ids(self.publication), "entity_id", set(possible.values()))
        anchors = {one: anchor for some in given for one, anchor in some.values_list("entity_id", "anchor")}
        members = narrowed(Membership.objects.at(self.publication.generation), "record", set(anchors.values()))
        entity_of = {record: one for some in members for record, one in some.values_list("record", "entity_id")}
        return {text: entity_of[anchors[one]] for text, one in possible.items() if anchors.get(one) in entity_of}


def _judged(match: EntityMatch) -> Reply:
    features = [{"id": f"similarity.{name}", "value": value} for name, value in match.best.similarity.items()]
    return {
        "score": 0 if match.best.veto else round(100 * match.best.score, 2),
        "match": match.would_merge,
        "features": [*features, {"id": "vetoed", "value": bool(match.best.veto)}],
    }
