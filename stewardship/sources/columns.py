"""The names of the sources' columns in the campaign, and which of them the rules need."""

from itertools import count

from django.db.models import Q

from matching.io import SourceSettings, find_column, source_name
from matching.rules import missing_columns
from stewardship.campaigns.models import Campaign
from stewardship.jobs.models import UNFINISHED
from stewardship.sources.models import Load
from stewardship.sources.tables import current_loads

HAS_RECORDS = Q(generation__gt=0) | Q(loads__job__state__in=UNFINISHED)


def campaign_columns(campaign: Campaign) -> dict[str, list[str]]:
    """List the shared names of each source's columns, in their order, for the sources in use."""
    latest, known, names = campaign.latest_rule_set(), list[str](), {}
    for load in current_loads(campaign):
        source = str(load.source)
        rename = (latest.rules.source(source) if latest else load.confirmed_settings).rename
        names[source] = lenient_shared_names(load.columns, rename, known)
        known += [name for name in names[source] if name not in known]
    return names


def source_so_far(current: Load) -> SourceSettings:
    """The column names, key and formats of the source whose current load this is."""
    assert current.source
    latest = current.campaign.latest_rule_set()
    settings = latest.rules.source(current.source.name) if latest else current.confirmed_settings
    return settings.model_copy(update={"key": current.source.key_column or None})


def free_name(load: Load) -> str:
    """Name a new source after its file, with a number if that name is taken."""
    stem = source_name(load.file_name).strip()[:95] or "source"
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    return next(name for name in names if not load.campaign.sources.filter(HAS_RECORDS, name=name).exists())


def lacking_columns(campaign: Campaign, settings: SourceSettings, columns: list[str]) -> list[str]:
    """List the columns that the rules read and this file lacks. Rules that will be proposed afresh need none."""
    if (latest := campaign.latest_rule_set()) is None or are_rules_provisional(campaign):
        return []
    missing = missing_columns(latest.rules, lenient_shared_names(columns, settings.rename, []))
    return list(dict.fromkeys(name for _, name in missing))


def are_rules_provisional(campaign: Campaign) -> bool:
    """Whether the rules are only proposed: nobody has edited or run them."""
    traces = (Q(rule_sets__author__isnull=False), Q(runs__rule_set__isnull=False), Q(draft__base__isnull=False))
    return not any(Campaign.objects.filter(trace, pk=campaign.pk).exists() for trace in traces)


def own_name(column: str, source: str, taken: list[str]) -> str:
    """Make a name for a column that no other column shares."""
    name = column
    while find_column(taken, name):
        name = f"{name} ({source})"
    return name


def lenient_shared_names(columns: list[str], rename: dict[str, str], known: list[str]) -> list[str]:
    """Give the columns their shared names.

    Unlike `shared_names` it refuses no clash, since rules with one would keep out the file that mends it.
    """
    renamed = {find_column(columns, theirs): ours for theirs, ours in rename.items()}
    return [find_column(known, name) or name for name in (renamed.get(column, column) for column in columns)]
