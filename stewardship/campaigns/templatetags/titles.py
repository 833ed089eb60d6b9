"""The template filter that shows a column or a field by the title that an owner gave it."""

from django import template

from stewardship.campaigns.models import Campaign

register = template.Library()


@register.filter
def titled(name: str, campaign: Campaign) -> str:
    return campaign.title_of(name)
