"""A campaign's rules while an owner edits them: check, save, discard and restore."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from django.db import transaction

from matching.core import InputError
from matching.io import shared_names
from matching.rules import Fault, RuleError, RuleSet, check_columns, checked_rules, plain_rules
from stewardship.accounts.models import User
from stewardship.campaigns.changes import add_version
from stewardship.campaigns.models import Campaign, RuleSetVersion
from stewardship.rules.models import Draft
from stewardship.rules.typed import reworded
from stewardship.sources.models import Load
from stewardship.sources.tables import current_loads, with_keys

Data = dict[str, Any]


class Conflict(Exception):
    """Someone else has changed the rules since the owner last saw them."""

    def __init__(self, who: User | None) -> None:
        self.change = f"The rules were changed{f' by {who}' if who else ''} after you opened this page."
        super().__init__(f"{self.change} Your last change was not saved, and this is how they stand now.")


@dataclass(frozen=True)
class Editing:
    """The rules that the editor shows: the draft if there is one, and otherwise the latest version."""

    campaign: Campaign
    latest: RuleSetVersion | None
    draft: Draft | None

    @classmethod
    def of(cls, campaign: Campaign) -> "Editing":
        draft = Draft.objects.filter(campaign=campaign).select_related("edited_by", "base").first()
        return cls(campaign, campaign.latest_rule_set(), draft)

    @property
    def token(self) -> str:
        """A value that changes whenever anyone changes the rules."""
        return f"{self.latest and self.latest.number}-{self.draft and (self.draft.pk, self.draft.revision)}"

    @cached_property
    def data(self) -> Data:
        if self.draft is None and self.latest:
            return plain_rules(self.latest.rules)
        data: Data = json.loads(self.draft.content) if self.draft else {"mode": self.campaign.mode}
        if self.latest and self.draft:
            # Files loaded since the last edit have brought their column names.
            known = self.draft.sources_of
            now = [self.latest.rules.source(str(load.source)) for load in self.loads]
            news = [source for source in now if known is None or source != known.rules.source(source.name)]
        else:
            news = [] if self.draft else [load.confirmed_settings for load in self.loads]
        return with_sources(data, [source.model_dump(exclude_defaults=True) for source in news])

    @cached_property
    def loads(self) -> list[Load]:
        return current_loads(self.campaign)

    @cached_property
    def renames(self) -> dict[str, dict[str, str]]:
        """By source, its columns' shared names, unless those are lines that cannot be read."""
        named = ((source.get("name"), source.get("rename", {})) for source in self.data.get("sources", []))
        return {name: rename for name, rename in named if name and isinstance(rename, dict)}

    @cached_property
    def columns(self) -> list[str]:
        """The sources' columns under the names that the rules give them."""
        known: list[str] = []
        for load in self.loads:
            name = str(load.source)
            try:
                names = shared_names(load.columns, self.renames.get(name, {}), known, name)
            except InputError:
                names = load.columns
            known += [column for column in names if column not in known]
        return known

    @property
    def rules(self) -> RuleSet | None:
        return self._checked[0]

    @property
    def faults(self) -> list[Fault]:
        return self._checked[1]

    @cached_property
    def _checked(self) -> tuple[RuleSet | None, list[Fault]]:
        try:
            rules = checked_rules(self.data)
            for load in self.loads:
                name = str(load.source)
                shared_names(load.columns, rules.source(name).rename, [], name)
            if self.loads:
                check_columns(rules, self.columns)
        except RuleError as error:
            return None, [reworded(fault, self.data) for fault in error.faults]
        except InputError as error:
            return None, [Fault(("sources",), str(error))]
        return with_keys(rules, self.campaign), []


def with_sources(data: Data, sources: list[Data]) -> Data:
    """The draft's data with these sources' settings, which replace any for the same sources."""
    names = {source.get("name") for source in sources}
    kept = [source for source in data.get("sources", []) if source.get("name") not in names]
    return data | {"sources": kept + sources} if sources else data


@contextmanager
def unchanged_since(campaign: Campaign, token: str) -> Iterator[Editing]:
    """Lock the rules for a change, or raise `Conflict` if they are no longer as the owner saw them."""
    with transaction.atomic():
        campaign.lock()
        editing = Editing.of(campaign)
        if editing.token != token:
            changes: list[tuple[datetime, User | None]] = []
            changes += [(editing.draft.edited_at, editing.draft.edited_by)] if editing.draft else []
            changes += [(editing.latest.created_at, editing.latest.author)] if editing.latest else []
            raise Conflict(max(changes, key=lambda change: change[0])[1] if changes else None)
        yield editing


def save_draft(editing: Editing, data: Data, user: User) -> Editing:
    """Store the draft, or discard it if it says the same as the latest version."""
    draft = editing.draft or Draft(campaign=editing.campaign, base=editing.latest, revision=0)
    draft.content, draft.edited_by, draft.revision = json.dumps(data), user, draft.revision + 1
    draft.sources_of = editing.latest
    edited = Editing(editing.campaign, editing.latest, draft)
    if editing.latest and edited.rules == editing.latest.rules:
        discard_draft(editing)
        return Editing(editing.campaign, editing.latest, None)
    draft.save()
    return edited


def discard_draft(editing: Editing) -> None:
    Draft.objects.filter(campaign=editing.campaign).delete()


def save_version(editing: Editing, user: User, note: str) -> RuleSetVersion:
    if (rules := editing.rules) is None:
        raise RuleError(editing.faults)
    discard_draft(editing)
    return add_version(editing.campaign, rules, user, note)


@transaction.atomic
def save_rules(campaign: Campaign, rules: RuleSet, user: User, note: str) -> RuleSetVersion:
    """Save a version from outside the editor, checked as a draft is. Any draft stays."""
    campaign.lock()
    latest, data = campaign.latest_rule_set(), plain_rules(rules)
    known = {"sources": Editing(campaign, latest, None).data.get("sources", [])}
    content = json.dumps(data | with_sources(known, data.get("sources", [])))
    editing = Editing(campaign, latest, Draft(content=content, sources_of=latest))
    if editing.rules is None:
        raise RuleError(editing.faults)
    return add_version(campaign, editing.rules, user, note)


def restore(editing: Editing, version: RuleSetVersion, user: User) -> RuleSetVersion:
    """Save a copy of an old version as the latest. Sources loaded since then keep their column names."""
    assert editing.latest
    rules = version.rules
    later = editing.campaign.sources.filter(loads__job__ended_at__gt=version.created_at)
    for source in later:
        rules = rules.with_source(editing.latest.rules.source(source.name))
    return add_version(editing.campaign, with_keys(rules, editing.campaign), user, f"Restored version {version.number}")
