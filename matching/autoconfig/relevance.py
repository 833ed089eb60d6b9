"""Which fields say nothing about who is who."""

import numpy as np
import polars as pl

from matching.autoconfig.agreement import Agreement
from matching.autoconfig.columns import Profile
from matching.autoconfig.drafts import Draft
from matching.autoconfig.sheet import Sheet
from matching.autoconfig.values import column_words

_RECORDS_TO_JUDGE_BY = 200
"""With fewer records, a column's being sparse or constant says little."""
_NOTHING_BY_NATURE = {
    "identifier": "It is a number that each record has to itself, such as an account number.",
    "date": "It is a date that says nothing about who is who, such as a date of entry.",
    "datetime": "It is a time that says nothing about who is who, such as a time of entry.",
    "number": "It is an amount, which says nothing about who is who.",
    "status": "It is a status, which says nothing about who is who.",
}
_BY_CHANCE = "Records that are otherwise alike agree on it no more than any others do."


def is_row_number(column: Profile, sheet: Sheet) -> bool:
    """Whether a column counts the rows of each source, which makes unrelated records of two sources agree."""
    if column.kind not in ("integer", "identifier", "text") or column.values.like("^[^ ]*[0-9][^ ]*$") < 1:
        return False
    each = [sheet.sample[column.name].filter(sheet.origins == origin) for origin in sheet.filled_in[column.name]]
    if any(own.has_nulls() or own.n_unique() < len(own) for own in each):
        return False
    numbers = [own.str.extract("([0-9]+)$").cast(pl.Int64, strict=False).drop_nulls().to_numpy() for own in each]
    from_one = all(len(own) > 1 and own.min() <= 1 and np.median(np.diff(np.sort(own))) == 1 for own in numbers)
    return from_one or (column.hints("key") and len(each) == 1)


def why_unused(draft: Draft, naming: Draft, sheet: Sheet, agreement: Agreement, *, link: bool) -> str | None:
    """Give the reason to leave a field out, if there is one."""
    if draft is naming or draft.chosen:
        return None
    if link and len(draft.origins(sheet)) == 1 and len(naming.origins(sheet)) > 1:
        return "No other source has anything like it."
    text = draft.text(sheet.sample).drop_nulls()
    repeats = text.n_unique() < len(text)
    of_parties = naming.type in ("person_name", "company_name")
    if draft.kind in _NOTHING_BY_NATURE:
        if draft.type in ("date", "datetime") and draft.hints("created", "updated"):
            return "It says when a record was entered or changed."
        return None if _counts(draft, agreement, repeats, of_parties) else _NOTHING_BY_NATURE[draft.kind]
    if sheet.sample.height >= _RECORDS_TO_JUDGE_BY:
        if len(text) < (0.05 if draft.type == "text" else 0.005) * sheet.sample.height:
            return "It is nearly always blank."
        commonest = text.unique_counts().sort()[-1] / len(text)
        if commonest >= (0.9 if draft.type in ("text", "postcode") else 1) and len(text) > 0.5 * sheet.sample.height:
            return "It is the same in all or nearly all records."
    # A name, an address or a birth date stays even then: the alike records may be relatives, whom it tells apart.
    if (draft.type in ("text", "time") or (draft.kind == "birth_date" and not of_parties)) and agreement.is_absent:
        return None if _is_a_variant(draft) else _BY_CHANCE
    if draft.kind == "integer" and of_parties and not repeats:
        return _NOTHING_BY_NATURE["identifier"]
    return None


def _counts(draft: Draft, agreement: Agreement, repeats: bool, of_parties: bool) -> bool:
    """Whether a code, date, amount or status does say something in this file."""
    if draft.kind == "status" or (of_parties and draft.kind == "number"):
        return False
    is_a_model = not of_parties and draft.kind == "identifier" and draft.columns[0].values.with_letters >= 0.8
    if _is_a_variant(draft) or (is_a_model and repeats):
        return True
    if agreement.pairs < 10:
        return agreement.observed > 0 if of_parties and agreement.pairs else repeats
    # A code that most duplicates do not share would speak against them.
    return agreement.is_evident and (agreement.kappa >= 0.3 or not of_parties)


def _is_a_variant(draft: Draft) -> bool:
    """Whether it holds sizes or colours, which are just what tells alike products apart."""
    values = draft.columns[0].values
    measured = values.folded_like("^[0-9 x]+ ?(?:[mck]?[mgl]|[mgt]b|oz|lb|in|ft|[vw])$")
    return draft.hints("variant") or values.listed(column_words("variants")) + measured >= 0.6
