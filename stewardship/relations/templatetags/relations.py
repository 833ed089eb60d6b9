"""An entity's relations, and the kinds that a steward can give a pair."""

from typing import Any

from django import template
from django.template.context import Context
from django.utils.translation import gettext_lazy

from matching.relations import CONFIRMED
from stewardship.entities.entity import WITH_SURVIVOR, Entity, golden_values
from stewardship.entities.models import golden_records
from stewardship.labels.models import Relation
from stewardship.relations.listing import relations
from stewardship.runs.models import Run

register = template.Library()

_SHOWN = 50
_SHARED = {
    "address": gettext_lazy("address"),
    "phone": gettext_lazy("phone number"),
    "email": gettext_lazy("e-mail address"),
    "vat_number": gettext_lazy("VAT number"),
    "national_id": gettext_lazy("national id or company number"),
    "bank_account": gettext_lazy("bank account"),
}


@register.inclusion_tag("relations/of_entity.html", takes_context=True)
def entity_relations(context: Context, entity: Entity) -> dict[str, Any]:
    found = relations(entity.publication, entity.id).sort("status", maintain_order=True)
    rows, run = found.head(_SHOWN).to_dicts(), entity.run
    others = golden_records(entity.publication).filter(entity_id__in=[one["right_entity_id"] for one in rows])
    values = {one.entity_id: golden_values(one, run) for one in others.select_related(*WITH_SURVIVOR)}
    for one in rows:
        own = values[one["right_entity_id"]]
        one["gist"] = [(column, own[column]) for column in run.field_columns if (own[column] or "").strip()][:3]
        one["kind"], one["is_confirmed"] = Relation(one["kind"]).label, one["status"] == CONFIRMED
        one["shares"] = ", ".join(str(_SHARED[name]) for name in one["shares"].split(";") if name)
    return {"request": context["request"], "rows": rows, "more": found.height - len(rows)}


@register.simple_tag
def relation_kinds(run: Run, suggested: str | None = None) -> list[Relation]:
    """The kinds as they are offered: the suggested one, and then those that suit what the records are."""
    names = [field.type for field in run.rules.fields if field.type in ("person_name", "company_name")]
    unlikely = {Relation.HOUSEHOLD} if names[:1] == ["company_name"] else {Relation.BRANCH, Relation.PARENT_OR_SISTER}
    return sorted(Relation, key=lambda kind: (kind != suggested, kind in unlikely))
