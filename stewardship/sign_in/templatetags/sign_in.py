from django import template

from stewardship.sign_in import ways

register = template.Library()
register.filter(ways.has_password)
register.filter(ways.may_use_password)
register.filter(ways.may_sign_in)
register.filter(ways.is_tied)
register.simple_tag(ways.provider_name)
