"""The rules that a proposal starts from: written ones from the fields' types, and a learned one."""

from collections.abc import Iterator, Mapping, Sequence

from matching.autoconfig.columns import Profile
from matching.compare import RuleComparison
from matching.model import ConditionGroup, Rule, Thresholds
from matching.normalise import FIELD_TYPES, FieldSettings
from matching.rules import RuleSet

_ENOUGH_WEIGHT = 8
"""A name with a street, a birth date or a phone number; more than a name with a city."""
_NAMES = ("company_name", "person_name")
_MEASURED_ANYWAY = ("text", "company_name", "street")
"""Types whose own methods would take time, and add nothing to a learned rule's comparison vector."""


def weigh(profiles: Sequence[Profile]) -> dict[str, float]:
    """Each column's weight, the heaviest first. Only the best filled of a type counts in full, or two for people."""
    weights: dict[str, float] = {}
    seen: list[str] = []
    for column in sorted(profiles, key=lambda one: -round(one.filled, 1)):
        weight = FIELD_TYPES[column.type].weight
        if column.type == "text" and column.distinct >= 0.2 and 3 <= column.words <= 20:
            weight = 4
        lesser = seen.count(column.type) >= (2 if column.type == "person_name" and column.words < 1.5 else 1)
        beside_a_company = column.type == "person_name" and "company_name" in seen
        weights[column.name] = min(weight, 1) if lesser or beside_a_company else weight
        seen += [column.type] * (weight > 1)
    return dict(sorted(weights.items(), key=lambda item: -item[1]))


def write_rules(fields: Sequence[FieldSettings], weights: Mapping[str, float]) -> Iterator[Rule]:
    def of(*types: str) -> list[str]:
        return [field.name for field in fields if field.type in types and weights[field.name] > 1]

    def alike(names: list[str], least: float | None, missing: str = "mismatch") -> list[RuleComparison]:
        return [RuleComparison(field=name, min_similarity=least, missing=missing) for name in names]

    names, contacts, streets = of("company_name", "person_name"), of("email", "phone", "identifier"), of("street")
    if names and contacts:
        yield Rule(
            name="name and contact details" if contacts != of("identifier") else "name and number",
            kind="conditions",
            score=0.99,
            compare=alike(names, 0.85) + alike(of("date"), None, "ignore"),
            groups=[ConditionGroup(require="any", compare=alike(contacts, None))],
        )
    yield Rule(
        name="all fields",
        compare=[_comparison(field, weights[field.name]) for field in fields],
        min_evidence=min(1, int(100 * _ENOUGH_WEIGHT / sum(weights.values())) / 100),
    )
    if others := streets + contacts + of("date"):
        alternatives = alike(streets, 0.85) + alike([name for name in others if name not in streets], None)
        yield Rule(
            name="name and one more field" if names else "one telling field",
            kind="conditions",
            score=0.85,
            compare=alike(names, 0.75),
            groups=[ConditionGroup(require="any", compare=alternatives if names else alike(contacts or others, None))],
        )


def _comparison(field: FieldSettings, weight: float) -> RuleComparison:
    return RuleComparison(field=field.name, method=FIELD_TYPES[field.type].method, weight=weight, missing="ignore")


def learned_comparisons(
    fields: Sequence[FieldSettings], weights: Mapping[str, float], profiles: Mapping[str, Profile]
) -> list[RuleComparison]:
    """The field that names the thing comes first, and then the others by weight."""

    def names_it(field: FieldSettings) -> tuple[bool, bool, float]:
        column = profiles[field.name]
        phrase = field.type == "text" and 1.5 <= column.words <= 20
        named = field.type in _NAMES and column.filled >= 0.5
        return (
            named,
            column.hints("title") and phrase,
            weights[field.name] if named else phrase * column.distinct * column.filled,
        )

    ranked = sorted(fields, key=lambda field: -weights[field.name])
    first = max(ranked, key=names_it)
    return [
        RuleComparison(field=field.name, method="normalised_exact" if field.type in _MEASURED_ANYWAY else None)
        for field in sorted(ranked, key=lambda field: field is not first)
    ]


def with_learned_rule(rules: RuleSet, compare: list[RuleComparison]) -> RuleSet:
    # In a dedupe, one field in common is too little to merge on, unless there is hardly any other.
    least = 0 if rules.link or len(compare) < 3 else int(200 / len(compare)) / 100
    return rules.model_copy(
        update={
            "rules": [Rule(name="learned", kind="learned", compare=compare, min_evidence=least)],
            "thresholds": Thresholds(merge=0.9, review=0.2, floor=0.01),
        }
    )
