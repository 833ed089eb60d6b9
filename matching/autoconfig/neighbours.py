"""What a column holds, judged beside the others: numbers next to a street are house numbers, and so on."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import polars as pl

from matching.autoconfig.columns import Profile, holds_births
from matching.autoconfig.kinds import NAME_PARTS
from matching.autoconfig.values import any_of, column_words, share
from matching.normalise import Vocabulary, company_name

Found = Iterator[tuple[Profile, str]]
"""Columns, each with its kind."""
_OF_A_BUSINESS = ("street", "address", "vat_number", "iban", "phone")


def read_together(columns: list[Profile], sample: pl.DataFrame) -> list[Profile]:
    """Refine the kinds of one source's columns, which are in its order. `sample` has null for a blank."""
    for step in (
        _coordinates,
        _split_date,
        _towns,
        _name_parts,
        _second_surname,
        _birth_year,
        _streets,
        _address_parts,
        _postcode,
        _business,
        _name_lines,
    ):
        kinds = {column.name: kind for column, kind in step(columns, sample) if not column.chosen}
        columns = [replace(column, kind=kinds.get(column.name, column.kind)) for column in columns]
    return columns


def _coordinates(columns: list[Profile], sample: pl.DataFrame) -> Found:
    angles = [one for one in columns if one.kind == "number" and one.values.between(-180, 180) >= 0.98]
    for one, other in pairwise(angles):
        if one.hints("longitude") or other.hints("latitude") or one.values.between(-90, 90) < 0.98:
            one, other = other, one
        precise = min(column.values.like("[.,][0-9]{3}") for column in (one, other)) >= 0.05
        beside = abs(columns.index(one) - columns.index(other)) == 1
        if (one.hints("latitude") and other.hints("longitude")) or (
            precise and beside and one.values.between(-90, 90) >= 0.98
        ):
            yield from ((one, "latitude"), (other, "longitude"))
            return


def _split_date(columns: list[Profile], sample: pl.DataFrame) -> Found:
    def runs_to(column: Profile, most: int, hint: str) -> bool:
        fits = column.kind == "integer" and column.values.between(1, most) >= 0.95
        return fits and (column.hints(hint) or column.values.between(most * 0.6, most) >= 0.2)

    for three in zip(columns, columns[1:], columns[2:], strict=False):
        years = [one for one in three if one.kind == "year"]
        months = [one for one in three if runs_to(one, 12, "month") and not one.hints("day")]
        days = [one for one in three if runs_to(one, 31, "day") and one not in months]
        if len(years) == len(months) == len(days) == 1:
            yield years[0], "birth_date" if holds_births(years[0], years[0].values.years) else "date"
            yield from ((months[0], "month"), (days[0], "day"))
            return


def _towns(columns: list[Profile], sample: pl.DataFrame) -> Found:
    """Many towns are given names too, so a handful of such values is no name where the record already has one."""
    for at, one in enumerate(columns):
        if one.kind == "given" and one.values.folded.n_unique() < 10 and not one.hints("given", "name"):
            before = [other.kind for other in columns[:at]]
            if {"person_name", "company_name", "street"} & {*before} or "given" in before[:-1]:
                yield one, "text"


def _name_parts(columns: list[Profile], sample: pl.DataFrame) -> Found:
    """Find the surname that goes with given names, which no list knows as well, and the initials between them."""
    kinds = [one.kind for one in columns]
    givens = [at for at, one in enumerate(columns) if one.kind == "given"]

    def distance(column: Profile) -> int:
        return min(abs(columns.index(column) - at) for at in givens)

    def as_surname(column: Profile) -> float:
        near = 0.25 * (distance(column) == 1 and column.distinct >= columns[givens[0]].distinct / 2)
        fits = column.values.surname_at(-1) + near + 0.25 * column.hints("name") + 0.1 * (distance(column) == 2)
        return fits * min(1, 2 * column.filled / columns[givens[0]].filled)

    if not givens:
        # Beside a column of surnames, a column of initials or unknown names is the given name.
        for one, other in pairwise(columns):
            if other.kind == "surname" and one.kind == "text" and (_is_initial(one) or one.hints("name")):
                yield one, "given"
        return
    short = [one for one in columns if one.is_wordy and one.words <= 2.3 and not one.hints("place", "category")]
    possible = [one for one in short if one.kind in ("text", "person_name") and not _is_initial(one)]
    possible = [one for one in possible if one.kind == "text" or one.values.given_at(0) < one.values.surname_at(0)]
    best = None if "surname" in kinds else max(possible, key=as_surname, default=None)
    if "surname" not in kinds:
        if best and as_surname(best) >= 0.25:
            yield best, "surname"
        elif len(givens) > 1:
            yield max((columns[at] for at in givens[::-1]), key=lambda one: one.values.surname_at(-1)), "surname"
    for before, one, after in zip(columns, columns[1:], columns[2:], strict=False):
        if one in possible and before.kind == "given" and (after is best or after.kind == "surname"):
            yield one, "middle"
    for before, one in pairwise(columns):
        if one.kind == "text" and _is_initial(one) and (distance(one) == 1 or before.kind in NAME_PARTS):
            yield one, "middle"
        elif one in possible and one.filled < before.filled / 2 and distance(one) <= 3 and _are_surnames(before, one):
            yield one, "surname"


def _second_surname(columns: list[Profile], sample: pl.DataFrame) -> Found:
    """Find a second surname. Towns are often surnames too, but not nearly all of a column, and fewer of them occur."""
    for before, one in pairwise(columns):
        fits = before.kind == "surname" and one.kind == "text" and one.is_wordy and not one.hints("place", "category")
        if fits and one.words <= 1.5 and one.values.surname_at(-1) >= 0.8 and one.distinct >= 0.7 * before.distinct:
            yield one, "surname"


def _birth_year(columns: list[Profile], sample: pl.DataFrame) -> Found:
    """Take a year for the date of birth of people who have no other, as it tells a father from his son."""
    kinds = {one.kind for one in columns}
    if "birth_date" in kinds or not kinds & {"person_name", "given", "surname"}:
        return
    years = [one for one in columns if one.kind == "year" and holds_births(one, one.values.years)]
    # Books and patents have a year beside a person too, but no home.
    at_home = bool(kinds & {"street", "address", "phone", "postcode"})
    for one in ([one for one in years if one.hints("birth")] or years * at_home)[:1]:
        yield one, "birth_date"


def _are_surnames(*columns: Profile) -> bool:
    return all(column.is_wordy and column.values.surname_at(-1) >= 0.5 for column in columns)


def _is_initial(column: Profile) -> bool:
    return column.values.folded_like(r"^\p{L}$") >= 0.9 and column.values.listed(column_words("variants")) < 0.9


def _streets(columns: list[Profile], sample: pl.DataFrame) -> Found:
    """Know streets whose words are in no list by their house numbers, and by the postcode that follows."""
    if any(one.type == "street" and one.kind != "flat" for one in columns):
        return
    for at, one in enumerate(columns):
        if one.kind not in ("text", "person_name") or not 1 <= one.words <= 6 or one.values.with_letters < 0.9:
            continue
        numbered = one.values.folded_like("(?:^| )[0-9]{1,3}[a-z]?(?: |$)") >= 0.7
        numbered |= any(map(_could_be_house_numbers, columns[max(0, at - 1) : at + 2]))
        worded = one.values.folded_like(f"(?:^| ){any_of('streets')}(?: |$)|{any_of('street_endings')}(?: |$)")
        coded = any(other.kind == "postcode" or other.could_be_postcodes for other in columns[at + 1 : at + 6])
        if numbered and worded >= (0.05 if coded else 0.25):
            yield one, "street"
            return


def _address_parts(columns: list[Profile], sample: pl.DataFrame) -> Found:
    streets = [at for at, one in enumerate(columns) if one.kind == "street" and not one.hints("second")]
    for at in streets or [at for at, one in enumerate(columns) if one.kind == "street"][:1]:
        street, after = columns[at], columns[at + 1 : at + 4]
        if street.values.folded_like("^[0-9]+[a-z]? | [0-9]+[a-z]?(?: |$)") < 0.5:
            hinted = [one for one in columns if one.hints("house_number") and one.values.with_digits >= 0.7]
            beside = [one for one in columns[max(0, at - 1) : at + 2] if _could_be_house_numbers(one)]
            for number in (hinted or beside)[:1]:
                yield number, "house_number"
                after = [one for one in after if one is not number]
        for one, following in zip(after, [*after[1:], None], strict=False):
            bare = _could_be_house_numbers(one) and one.filled < 0.9 * street.filled and not one.hints("category")
            if (bare or one.hints("flat")) and one.kind in ("text", "integer", "identifier"):
                yield one, "flat"
            elif _is_second_line(one, street, following):
                yield one, "street_line"
            else:
                break


def _could_be_house_numbers(column: Profile) -> bool:
    short = column.values.folded_like("^[0-9]{1,5} ?[a-z]?(?: [0-9]{1,4})?$") >= 0.8
    small = column.values.folded_like("^[0-9]{1,3}(?:[^0-9]|$)") >= 0.2
    return short and small and (column.distinct < 1 or (len(column.values) < 50 and not column.hints("key")))


def _is_second_line(column: Profile, street: Profile, following: Profile | None) -> bool:
    if column.kind not in ("text", "street") or column.hints("place"):
        return False
    if column.hints("second") and column.hints("street"):
        return True
    if column.kind == "street":
        return column.filled < 0.7 * street.filled
    # A town is as well filled as its street, and no other town follows it.
    before_a_town = following is not None and following.is_wordy and following.values.folded.n_unique() >= 100
    return column.filled < 0.92 * street.filled and (before_a_town or column.values.with_digits >= 0.3)


def _postcode(columns: list[Profile], sample: pl.DataFrame) -> Found:
    """Take bare numbers for postcodes where they follow a street, or where many different names share each."""
    if any(one.kind == "postcode" for one in columns):
        return
    fitting = [one for one in columns if one.kind in ("identifier", "integer", "text") and one.could_be_postcodes]
    streets = [at for at, one in enumerate(columns) if one.kind == "street"]
    found = [one for one in fitting if streets and 0 < columns.index(one) - streets[0] <= 5]
    if names := [one for one in columns if one.kind in ("person_name", "company_name", "surname")]:
        coded = (one for one in fitting if one.kind == "identifier" and not one.hints("key", "category"))
        found += [one for one in coded if one.distinct <= 0.6 * names[0].distinct]
    for one in found[:1]:
        yield one, "postcode"


def _business(columns: list[Profile], sample: pl.DataFrame) -> Found:
    """Take the first names that come with an address or a VAT number for those of businesses, legal form or not."""
    if not any(one.kind in _OF_A_BUSINESS for one in columns):
        return
    for one in columns:
        if one.type in ("person_name", "company_name", "street"):
            return
        varied = one.distinct >= 0.3 and one.filled >= 0.5 * max(other.filled for other in columns)
        if (
            one.kind == "text"
            and varied
            and one.values.with_digits < 0.5
            and one.words <= 10
            and not one.hints("place")
        ):
            people = any(other.kind in ("birth_date", "sex") for other in columns)
            if not any(other.kind in NAME_PARTS for other in columns):
                yield one, "person_name" if people else "company_name"
            return


def _name_lines(columns: list[Profile], sample: pl.DataFrame) -> Found:
    for first, second in pairwise(columns):
        if first.kind != "company_name" or second.kind not in ("text", "company_name", "person_name", "street"):
            continue
        both = pl.DataFrame([sample[first.name], sample[second.name]]).drop_nulls().head(500)
        if both.is_empty():
            continue
        lengths = both[first.name].str.len_chars()
        overflows = lengths >= 0.7 * sample[first.name].str.len_chars().sort(nulls_last=False)[-1]
        ending = company_name("Name " + both[second.name], Vocabulary())
        only_a_form = (ending["legal_form"].fill_null("") != "") & (ending[""].str.len_chars() <= len("name and co"))
        sparse = second.filled < 0.7 * first.filled
        continues = share(overflows | only_a_form | both[second.name].str.contains("(?i)^c/o")) >= 0.5
        if (second.hints("second") and second.hints("name")) or share(only_a_form) >= 0.8 or (sparse and continues):
            yield second, "name_line"
