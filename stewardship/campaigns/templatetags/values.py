"""The template tag that shows a record's value."""

from django import template

from stewardship.campaigns.values import shown

register = template.Library()


@register.simple_tag(takes_context=True)
def value(context: template.Context, column: str, text: str | None) -> str:
    return shown(context["request"].access, column, text or "")
