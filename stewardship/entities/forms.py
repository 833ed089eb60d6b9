"""The form in which golden values are chosen."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from django.core.exceptions import BadRequest
from django.http import QueryDict

from stewardship.entities.corrections import LONGEST_TYPED_VALUE, Choice
from stewardship.entities.entity import Entity, shown_values
from stewardship.entities.faults import LONGEST_REASON, faults_of
from stewardship.entities.models import Membership
from stewardship.entities.staleness import fingerprint

KEEP, TYPED, BLANK, RULES = "keep", "typed", "blank", "rules"
_WITHHELD = "withheld:"


@dataclass(frozen=True)
class Option:
    value: str
    source_records: list[Membership]
    """Empty for a value that is withheld."""
    is_chosen: bool

    @property
    def posted(self) -> str:
        return str(self.source_records[0].version_id) if self.source_records else _WITHHELD + self.value


@dataclass(frozen=True)
class ChoiceRow:
    column: str
    value: str
    """The golden one."""
    options: list[Option]
    selected: str
    """What is chosen to begin with, unless it is one of the options."""
    typed: str
    is_overridden: bool
    is_outdated: bool
    is_withheld: bool
    fingerprint: str
    faults: list[str]
    """What is wrong with the typed value."""
    reason: str
    longest_reason = LONGEST_REASON
    longest = LONGEST_TYPED_VALUE


def choice_rows(
    entity: Entity,
    members: Sequence[Membership],
    columns: Sequence[str],
    proposed: Mapping[str, Choice] | None = None,
    *,
    may_keep: bool = False,
) -> list[ChoiceRow]:
    """The form's rows, starting from any `proposed` choices. With `may_keep`, a column can be left as it is."""
    values, rows = {member.version_id: entity.run.values_of(member.version) for member in members}, []
    golden = shown_values(entity)
    for column in columns:
        own, value = {version: one[column].strip() for version, one in values.items()}, golden[column].strip()
        source_records = dict[str, list[Membership]]()
        for member in members:
            source_records.setdefault(own[member.version_id], []).append(member)
        withheld = [one.value or "" for one in entity.withheld if one.column == column]
        offered = {text: source_records.get(text, []) for text in [*source_records, *withheld] if text}
        is_overridden, is_outdated = column in entity.overrides, column in entity.outdated_columns
        usual = KEEP if may_keep else RULES if withheld and not is_overridden else None
        selected, chosen = _start((proposed or {}).get(column), own, offered, usual, value)
        if may_keep and not is_outdated and chosen != value:
            offered.pop(value, None)
        given = (proposed or {}).get(column, Choice())
        is_checked = given.typed is not None and given.typed not in withheld
        faults = faults_of(entity.publication.campaign, entity.run, column, given.typed or "") if is_checked else {}
        rows.append(
            ChoiceRow(
                column=column,
                value=value,
                options=[Option(text, some, text == chosen) for text, some in offered.items()],
                selected=selected,
                typed=chosen if chosen and selected == TYPED else "",
                is_overridden=is_overridden,
                is_outdated=is_outdated,
                is_withheld=bool(withheld),
                fingerprint=fingerprint(column, golden[column]),
                faults=list(faults.values()),
                reason=given.reason,
            )
        )
    return rows


def _start(
    choice: Choice | None, own: Mapping[int, str], offered: Collection[str], usual: str | None, golden: str
) -> tuple[str, str | None]:
    """A row's first selection and its value: the choice if there is one, else `usual`, else the golden value."""
    if choice == Choice():
        return RULES, None
    chosen = None if choice is None else choice.typed if choice.version is None else own.get(choice.version)
    if chosen is None and usual:
        return usual, None
    value = golden if chosen is None else chosen.strip()
    return "" if value in offered else TYPED if value else BLANK, value


def posted_choices(posted: QueryDict) -> dict[str, Choice]:
    """Read a posted form's choices. An empty box chooses nothing, as blanking a value is a choice of its own."""
    choices = {}
    for at, column in enumerate(posted.getlist("column")):
        selected = posted.get(f"choice-{at}", KEEP).replace("\0", "")
        reason = posted.get(f"reason-{at}", "").replace("\0", "").strip()
        if selected == TYPED:
            if typed := posted.get(f"typed-{at}", "").replace("\0", "").strip():
                choices[column] = Choice(typed=typed, reason=reason)
        elif selected.startswith(_WITHHELD):
            choices[column] = Choice(typed=selected.removeprefix(_WITHHELD))
        elif selected in (BLANK, RULES):
            choices[column] = Choice(typed="", reason=reason) if selected == BLANK else Choice()
        elif selected != KEEP:
            choices[column] = Choice(posted_ids([selected])[0])
    return choices


def posted_fingerprints(posted: QueryDict) -> dict[str, str]:
    """The fingerprints of the golden values that the form showed, by column."""
    return dict(zip(posted.getlist("column"), posted.getlist("shown"), strict=False))


def posted_ids(texts: Sequence[str]) -> list[int]:
    if not all(text.isascii() and text.isdigit() and len(text) < 19 for text in texts):
        raise BadRequest("The form is incomplete.")
    return list(map(int, texts))
