"""Check a typed value against its column's type and constraints, and say what is wrong in words."""

import polars as pl
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from matching.normalise import CHECKS, broken_rules
from stewardship.campaigns.models import Campaign
from stewardship.entities.contents import ColumnSettings, column_settings, reading_of
from stewardship.runs.models import Run

LONGEST_REASON = 500


def faults_of(campaign: Campaign, run: Run, column: str, value: str) -> dict[str, str]:
    """The rules that a typed value breaks, each with a sentence. Its type is always checked."""
    settings = column_settings(campaign, run).get(column, ColumnSettings()).model_copy(update={"valid": True})
    reading = reading_of(run, column, settings)
    broken = broken_rules(pl.Series([value]), settings, reading)
    is_sensitive = column in campaign.sensitive_columns
    return {one.name: fault_in_words(one.name, settings, reading.type, is_sensitive) for one in broken if one.item()}


def fault_in_words(rule: str, settings: ColumnSettings, type_name: str, is_sensitive: bool) -> str:
    if rule == "required":
        return _("A value is required.")
    if rule == "valid":
        return _("It is not %(kind)s.") % {"kind": _(CHECKS[type_name].noun)}
    if rule == "pattern":
        return _("It does not fit the pattern %(pattern)s.") % {"pattern": Truncator(settings.pattern).chars(80)}
    if rule == "allowed" and is_sensitive:
        return _("It is not one of the allowed values.")
    if rule == "allowed":
        return _("It is not one of: %(list)s.") % {"list": Truncator(", ".join(settings.allowed)).chars(200)}
    ends = {"least": settings.minimum, "most": settings.maximum}
    if all(ends.values()):
        return _("It is not from %(least)s to %(most)s.") % ends
    return (_("It is not at least %(least)s.") if settings.minimum else _("It is not at most %(most)s.")) % ends
