"""Choose the fields to compare, and say of every other column why it is left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from matching.autoconfig.agreement import Agreement, measure_agreement
from matching.autoconfig.columns import Profile
from matching.autoconfig.drafts import Draft, compose
from matching.autoconfig.kinds import UNUSED
from matching.autoconfig.relevance import is_row_number, why_unused
from matching.autoconfig.sheet import Sheet, read_sheet
from matching.core import InputError
from matching.io import Records, find_column
from matching.normalise import FIELD_TYPES, FieldSettings, Placeholders

MOST_FIELDS = 16
_NAMES = {"person_name": ("person", "household"), "company_name": ("site", "legal_entity")}
"""The types of field that name a party, each with what one entity can then be, the stricter first."""
_NOTHING = "There is nothing to match on: every column is empty, is left out, or is a key, a source or a timestamp."
_COMPOSED = {
    "person_name": "name",
    "company_name": "company",
    "street": "address",
    "birth_date": "birth_date",
    "coordinates": "coordinates",
    "phone": "phone",
    "email": "email",
    "date": "date",
}
"""What a field of several columns is called."""


@dataclass(frozen=True)
class ChosenFields:
    fields: list[FieldSettings]
    """The field that names the thing comes first, and then the most telling."""
    unused: dict[str, str]
    """The other columns, each with the reason in plain words."""
    columns: dict[str, Profile] = field(default_factory=dict)
    """What each column that has any value was taken for."""


def entities_for(fields: Sequence[FieldSettings]) -> tuple[str, ...]:
    """What one entity can be under chosen fields, the default first. Only people and companies have a choice.

    A list of contacts names both, and can be matched for either.
    """
    types = dict.fromkeys(one.type for one in fields if fields[0].type in _NAMES)
    return tuple(entity for kind in types for entity in _NAMES.get(kind, ()))


def choose_fields(
    records: Records,
    upkeep: Sequence[str | None],
    *,
    link: bool,
    uses: Mapping[str, str] | None = None,
    headers: Mapping[str, Sequence[str]] | None = None,
    entity: str | None = None,
) -> ChosenFields:
    """Choose fields by the values of the records. `upkeep` names the columns that describe a row, such as its key.

    `uses` gives the user's own choice for some columns: a kind, or `UNUSED`. `headers` are all that the sources call
    a column. `entity` decides between a person's name and a company's as the one that names the record.
    """
    names = records.values.columns
    uses = {found: use for name, use in (uses or {}).items() if (found := find_column(names, name))}
    kinds = {name: use for name, use in uses.items() if use != UNUSED}
    given = {find_column(names, name) for name in upkeep if name} - kinds.keys()
    if not (values := [column for column in records.values if column.name not in given]):
        raise InputError(_NOTHING)
    sheet = read_sheet(pl.DataFrame(values), records.ids["table"], kinds, headers)
    unused = dict.fromkeys(names, "It is blank in all or nearly all records.")
    unused |= {name: "It identifies the record within its source." for name in names if name in given}
    columns = []
    for column in sheet.columns:
        if uses.get(column.name) == UNUSED:
            unused[column.name] = "You chose to leave it out."
        elif not column.chosen and column.hints("source"):
            unused[column.name] = "It says where a record came from."
        elif not column.chosen and is_row_number(column, sheet):
            unused[column.name] = "It numbers the rows."
        else:
            columns.append(column)
    if not columns:
        raise InputError(_NOTHING)
    drafts, repeats = compose(sheet, columns)
    agreement = measure_agreement(records.values, drafts)
    naming = _naming(drafts, sheet, agreement, link)
    if naming.type in _NAMES and (named := [one for one in drafts if entity in _NAMES.get(one.type, ())]):
        naming = naming if naming in named else _naming(named, sheet, agreement, link)
    reasons = {draft: why_unused(draft, naming, sheet, agreement[draft], link=link) for draft in drafts}
    kept = sorted(
        (draft for draft in drafts if not reasons[draft]),
        key=lambda draft: (draft is not naming, not draft.chosen, -_worth(draft, sheet, agreement[draft])),
    )
    reasons |= dict.fromkeys(kept[MOST_FIELDS:], f"Only the {MOST_FIELDS} most telling fields are compared.")
    unused |= repeats | {name: reason for draft, reason in reasons.items() if reason for name in draft.names}
    final = [_settled(draft, drafts, naming, agreement[draft]) for draft in kept[:MOST_FIELDS]]
    used = {name for draft in final for name in draft.names}
    taken_for = {one.name: one for one in sheet.columns} | {one.name: one for draft in final for one in draft.columns}
    people = any(draft.type == "person_name" for draft in final)
    fields = _fields(final, names, people=people)
    return ChosenFields(fields, {name: why for name, why in unused.items() if name not in used}, taken_for)


def _filled_and_distinct(draft: Draft, sheet: Sheet) -> tuple[float, float]:
    text = draft.text(sheet.sample).drop_nulls()
    return len(text) / sheet.sample.height, text.n_unique() / max(1, len(text))


def _naming(drafts: list[Draft], sheet: Sheet, agreement: Mapping[Draft, Agreement], link: bool) -> Draft:
    """Find the field that says what a record is: its name or title. Files tend to have it before their other words."""
    wordy = (one for one in drafts if one.type in (*_NAMES, "text") and _filled_and_distinct(one, sheet)[1] >= 0.05)
    first = next(wordy, None)
    return max(
        drafts, key=lambda one: _names_it(one, drafts, sheet, agreement[one], link) * (1.3 if one is first else 1)
    )


def _names_it(draft: Draft, drafts: list[Draft], sheet: Sheet, agreement: Agreement, link: bool) -> float:
    filled, distinct = _filled_and_distinct(draft, sheet)
    column = draft.columns[0]
    if draft.type in _NAMES:
        shape = 2.5 if any(one.kind == "surname" for one in draft.columns) else 1.25
    elif draft.kind == "text":
        shape = 0.3 if column.is_a_list or column.words > 25 else 1
        shape *= 1.4 if draft.hints("title", "name") else 1
        shape *= 1 - 0.3 * column.values.with_digits
        # A few recurring words are a category, and after a street they are a town.
        recurs = column.words < 2.5 and distinct < 0.3
        after_a_street = any(one.type == "street" for one in drafts[: drafts.index(draft)])
        shape *= (
            0.05
            if after_a_street and (distinct < 0.7 or column.words < 1.8 or draft.hints("place"))
            else 0.2
            if recurs
            else 1
        )
    else:
        shape = 0.25 if FIELD_TYPES[draft.type].telling and draft.kind != "identifier" else 0.01
    shared = 0.01 if link and len(draft.origins(sheet)) < min(2, len(set(sheet.origins))) else 1
    agrees = 0.5 + max(0, agreement.kappa) if agreement.pairs >= 30 else 1
    return float(shape * shared * agrees * filled**2 * distinct**0.3)


def _worth(draft: Draft, sheet: Sheet, agreement: Agreement) -> float:
    filled, distinct = _filled_and_distinct(draft, sheet)
    if draft.type != "text" and draft.kind not in ("number", "country"):
        return float(1 + FIELD_TYPES[draft.type].weight * filled**0.5)
    return float(filled**0.5 * (distinct**0.25 + max(0, agreement.kappa)) / 2)


def _settled(draft: Draft, drafts: list[Draft], naming: Draft, agreement: Agreement) -> Draft:
    """Give a date or a code the meaning that it has in this file."""
    kind = draft.kind
    if draft.chosen:
        return draft
    births = [one for one in drafts if one.kind == "birth_date"]
    if naming.type != "person_name":
        kind = "date" if kind == "birth_date" and not draft.hints("birth") else kind
    elif kind == "birth_date" and len(births) > 1:
        earliest = min(births, key=lambda one: (not one.hints("birth"), one.columns[0].values.years.median() or 0))
        kind = kind if draft is earliest else "date"
    elif kind == "date" and not births and agreement.kappa >= 0.6 and agreement.pairs >= 10:
        # The young were born in the years in which others were entered, but only a birth date stays with a person.
        kind = kind if draft.hints("created", "updated", "event") else "birth_date"
    elif kind == "identifier" and agreement.pairs >= 10 and agreement.kappa >= 0.6:
        kind = "national_id" if draft.columns[0].values.like("(?:[0-9].?){7}") >= 0.8 else kind
    return draft if kind == draft.kind else _as(kind, draft)


def _as(kind: str, draft: Draft) -> Draft:
    return Draft(kind, tuple(replace(one, kind=kind) if one.kind == draft.kind else one for one in draft.columns))


def _fields(drafts: Sequence[Draft], columns: Sequence[str], *, people: bool) -> list[FieldSettings]:
    fields: dict[str, FieldSettings] = {}
    for draft in drafts:
        name = draft.names[0].replace(".", " ").strip().lstrip("^ ")[:100] or "field"
        if len(draft.columns) > 1:
            plain = _COMPOSED.get("street" if draft.kind == "address" else draft.kind, name)
            name = plain if find_column(list(columns), plain) in (None, *draft.names) else name
        while name in fields:
            name += "_"
        zero_is_blank = draft.type in ("number", "coordinates") and _too_many_zeros(draft.columns[0].values.text)
        fields[name] = FieldSettings(
            name=name,
            columns=[] if draft.names == [name] else draft.names,
            # Among people a date is read as the date of birth.
            type="text" if people and draft.kind == "date" else draft.type,
            placeholders=Placeholders(add=["0", "0.0", "0.00"] * zero_is_blank),
        )
    return list(fields.values())


def _too_many_zeros(values: pl.Series) -> bool:
    """Whether 0 seems to stand for a blank. In a count, 0 may be the commonest value, but 1 is not far behind."""
    others = values.filter(~values.str.contains(r"^0(?:[.,]0+)?$"))
    rare_ones = others.is_in(["1", "1.0"]).sum() < 0.01 * len(others)
    return bool(len(others) <= 0.95 * len(values) and others.n_unique() >= 20 and rare_ones)
