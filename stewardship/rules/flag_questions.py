"""Ask an owner, once for each column, which way a flag is safe. The answer becomes a rule."""

from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction

from matching.core import InputError
from matching.io import find_column
from matching.rules import RuleSet, plain_rules
from matching.survivorship import UNDECIDED, answered
from stewardship.accounts.models import User
from stewardship.campaigns.changes import add_version
from stewardship.campaigns.models import Campaign, RuleSetVersion
from stewardship.entities.models import golden_records, read_surviving_values
from stewardship.rules.drafts import Editing, save_draft
from stewardship.runs.lifecycle import start_run
from stewardship.runs.models import Publication


@dataclass(frozen=True)
class FlagQuestion:
    column: str
    entities: int
    """How many have records that disagree on it."""
    example: str
    """The id of one of them."""


def flag_questions(campaign: Campaign) -> list[FlagQuestion]:
    """The flags that the latest rules leave undecided, and on which the records of a published entity disagree."""
    latest = campaign.latest_rule_set()
    if not latest or not (flags := latest.rules.survivorship.undecided_flags):
        return []
    asked, found = [flag.columns[0] for flag in flags], dict[str, list[str]]()
    golden = golden_records(Publication.of(campaign)).filter(size__gt=1, surviving_values__contains=f'"{UNDECIDED}"')
    for entity_id, surviving_values in golden.values_list("entity_id", "surviving_values").iterator():
        for column, surviving in read_surviving_values(surviving_values).items():
            if surviving["strategy"] == UNDECIDED:
                found.setdefault(column, []).append(entity_id)
    return [FlagQuestion(name, len(ids), min(ids)) for name, ids in sorted(found.items()) if find_column(asked, name)]


def answer_flag_question(campaign: Campaign, column: str, answer: str, user: User) -> RuleSetVersion:
    """Save the answer as a version of the rules, and in any draft. The last answer starts the run that applies them."""

    def decided(rules: RuleSet) -> RuleSet:
        return rules.model_copy(update={"survivorship": answered(rules.survivorship, column, answer)})

    with transaction.atomic():
        campaign.lock()
        if (latest := campaign.latest_rule_set()) is None:
            raise InputError("There are no rules yet.")
        version = add_version(campaign, decided(latest.rules), user, f"Decided the flag {column}")
        editing = Editing.of(campaign)
        if editing.draft and editing.rules:
            # The draft may have decided it already.
            with suppress(InputError):
                survivorship = plain_rules(decided(editing.rules))["survivorship"]
                save_draft(editing, editing.data | {"survivorship": survivorship}, user)
    if not flag_questions(campaign):
        start_run(campaign, user)
    return version
