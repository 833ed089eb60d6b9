"""The template tag that shows a record's value, and the filter that shows an entity's name."""

from typing import Any

from django import template

from stewardship.campaigns.access import Access
from stewardship.campaigns.values import shown

register = template.Library()


@register.simple_tag(takes_context=True)
def value(context: template.Context, column: str, text: str | None) -> str:
    return shown(context["request"].access, column, text or "")


@register.filter
def named_for(entity: Any, access: Access) -> str:
    """An entity's name, as this member may see it."""
    return str(entity.name(access))
