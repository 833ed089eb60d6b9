"""The template tags that show an entity's held changes, and its values that break a constraint."""

from typing import Any

from django import template

from stewardship.checks.queue import faults_in_words, violations
from stewardship.entities.entity import Entity
from stewardship.entities.guard.descriptions import describe_changes
from stewardship.review.models import Queue, Task
from stewardship.review.questions import Question

register = template.Library()


@register.inclusion_tag("checks/entity.html", takes_context=True)
def entity_checks(context: template.Context, entity: Entity) -> dict[str, Any]:
    request, held = context["request"], [one for one in entity.changes if not one.is_accepted]
    tasks = Task.objects.filter(queue=Queue.GUARDED, left=min(entity.versions)) if held else Task.objects.none()
    found = violations(entity.publication).filter(golden=entity.golden) if request.campaign.column_checks else []
    broken = [(one, faults_in_words(entity.publication, one)) for one in sorted(found, key=lambda one: one.pk)]
    return {"request": request, "changes": describe_changes(entity, held), "task": tasks.first(), "broken": broken}


@register.inclusion_tag("checks/change_rows.html", takes_context=True)
def asked_changes(context: template.Context, question: Question) -> dict[str, Any]:
    assert question.entity
    return {"request": context["request"], "changes": describe_changes(question.entity, question.changes)}
