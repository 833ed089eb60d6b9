"""Propose an ordinary rule set, which people can read and edit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from matching import pipeline
from matching.autoconfig.blocking_rules import choose_blocking_rules
from matching.autoconfig.likely_matches import choose_clustering, choose_vetoes, likely_matches
from matching.autoconfig.reading import read_columns
from matching.autoconfig.rules import learned_comparisons, weigh, with_learned_rule, write_rules
from matching.blocking import Blocking, BlockingReport, CandidatePairs
from matching.cluster import no_labels
from matching.io import Formats, Roles, SourceSettings, Table
from matching.rules import RuleSet
from matching.survivorship import Survivorship

_RECORDS_TO_JUDGE_BY = 200
"""With fewer records there is too little to learn from."""


@dataclass(frozen=True)
class Proposal:
    """Rules with what was worked out on the way. Its learned rule, if any, is fitted to the data alone."""

    prepared: pipeline.Prepared
    candidates: CandidatePairs
    blocking_reports: list[BlockingReport]


def propose(
    tables: Sequence[Table],
    roles: Roles,
    *,
    link: bool = False,
    formats: Formats | None = None,
    sources: Sequence[SourceSettings] | None = None,
    entity: str | None = None,
    uses: Mapping[str, str] | None = None,
) -> Proposal:
    """Propose a rule set for some tables. Without `sources`, how their columns correspond is guessed too.

    `uses` gives the user's own choice of what some columns hold.
    """
    reading = read_columns(tables, roles, link=link, formats=formats, sources=sources, uses=uses)
    records, roles, sources, fields = reading.records, reading.roles, reading.sources, reading.chosen.fields
    useful = [replace(reading.chosen.columns[one.read_from[0]], name=one.name, kind=one.type) for one in fields]
    weights = weigh(useful)
    rules = RuleSet(
        mode="link" if link else "dedupe",
        entity=entity,
        columns=roles,
        formats=formats or Formats(),
        sources=sources,
        fields=fields,
        rules=list(write_rules(fields, weights)),
        survivorship=Survivorship(fill_gaps=True),
    )
    compare = learned_comparisons(fields, weights, {one.name: one for one in useful})
    if len(records) >= _RECORDS_TO_JUDGE_BY:
        rules = with_learned_rule(rules, compare)
    prepared = pipeline.prepare(records, rules)
    blocking_rules = choose_blocking_rules(compare, prepared.normalised, link=link)
    prepared = replace(prepared, rules=prepared.rules.model_copy(update={"blocking": Blocking(passes=blocking_rules)}))
    candidates, reports = pipeline.block(prepared)
    prepared = pipeline.fit(prepared, candidates, no_labels())
    matches = likely_matches(prepared, candidates)
    chosen = {
        "vetoes": list(choose_vetoes(prepared, candidates, weights, matches)),
        "grouping": choose_clustering(candidates, *matches),
    }
    return Proposal(replace(prepared, rules=prepared.rules.model_copy(update=chosen)), candidates, reports)
