"""Find the columns that must survive together: an address, a name, and a bank account with its holder."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matching.autoconfig.columns import Profile
from matching.autoconfig.drafts import compose
from matching.autoconfig.sheet import Sheet
from matching.io import find_column
from matching.normalise import FieldSettings
from matching.survivorship import header_words, mentions

_ADDITIONS = ("house_number", "street_line", "flat")
_BIC = "^[A-Z]{6}[A-Z0-9]{2}(?:[A-Z0-9]{3})?$"


@dataclass(frozen=True)
class Whole:
    type: str
    """The type of field that reads its core."""
    core: list[str]
    """The columns that say which one it is, such as the street and number."""
    columns: list[str]
    needed: list[str]
    """Those of the core of which a record must fill one to have it at all. A flat alone is no address."""


def find_wholes(sheet: Sheet, fields: Sequence[FieldSettings], columns: Sequence[Profile]) -> list[Whole]:
    """The wholes among some columns of a sheet. No column is in two."""
    by_name = {one.name: one for one in columns}
    drafts, _ = compose(sheet, columns)
    read = [(field.type, [find_column(list(by_name), name) or "" for name in field.read_from]) for field in fields]
    wholes: list[Whole] = []

    def free(names: Sequence[str]) -> list[str]:
        return [name for name in by_name if name in names and not any(name in whole.columns for whole in wholes)]

    def cores(kind: str) -> list[list[str]]:
        # What the rules say of a column counts before what its values suggest.
        otherwise = {name for its, names in read if its not in (kind, "text") for name in names}
        drafted = ([name for name in one.names if name not in otherwise] for one in drafts if one.type == kind)
        return _united([*(free(names) for its, names in read if its == kind), *map(free, drafted)])

    def gather(kind: str, heads: list[list[str]], parts: list[str], lesser: Sequence[str] = ()) -> None:
        core = {name for head in heads for name in head} - {*lesser}
        for group in _united([*heads, *_attached(sheet, heads, parts)]):
            names = free(group)
            own = [name for name in names if name in core] or names
            needed = [name for name in own if by_name[name].kind not in _ADDITIONS]
            wholes.append(Whole(kind, own, names, needed or own))

    naming = read[0][1]
    banking = [one for one in columns if one.name not in naming and _is_of_a_bank(one, columns)]
    numbers = [one.name for one in banking if one.values.with_digits >= 0.8 and one.type != "street"]
    gather("iban", cores("iban") or [numbers], [one.name for one in banking])
    parts = free([one.name for one in columns if _is_a_place(one, sheet.columns)])
    streets = cores("street") or [[name] for name in parts if by_name[name].kind == "postcode"]
    lesser = [name for name in parts if by_name[name].type != "street" and cores("street")]
    gather("street", streets, parts, lesser)
    names = cores("person_name")
    loose = free([one.name for one in columns if one.type == "person_name"])
    gather("person_name", names, loose)
    gather("company_name", cores("company_name"), [])
    return wholes


def _is_of_a_bank(column: Profile, columns: Sequence[Profile]) -> bool:
    if column.type in ("street", "postcode", "phone", "email", "date", "datetime", "number"):
        return False
    if _named(column, "bank"):
        return True
    at = columns.index(column)
    is_beside = any(one.kind == "iban" or _named(one, "bank") for one in columns[max(0, at - 1) : at + 2])
    if is_beside and column.kind == "person_name" and not column.hints("name"):
        return True
    # An account number elsewhere in a file is the customer's own, and a town in capitals looks like a BIC.
    return is_beside and (column.values.like(_BIC) >= 0.9 or (_named(column, "account") and column.filled < 1))


def _is_a_place(column: Profile, columns: Sequence[Profile]) -> bool:
    if _named(column, "origin"):
        return False
    if column.type in ("street", "postcode", "country", "coordinates"):
        return True
    if column.type not in ("text", "identifier"):
        return False
    if _named(column, "locality") or column.hints("place"):
        return True
    at = columns.index(column)
    before, after = ({one.type for one in side} for side in (columns[max(0, at - 1) : at], columns[at + 1 : at + 2]))
    is_enclosed = bool(before & {"street", "postcode"} and after & {"street", "postcode", "country"})
    return is_enclosed or ("postcode" in before | after and column.is_wordy and column.words <= 3)


def _named(column: Profile, group: str) -> bool:
    return any(mentions(header, group) for header in column.headers)


def _attached(sheet: Sheet, heads: Sequence[list[str]], parts: Sequence[str]) -> Iterator[list[str]]:
    """In each source, give a part to the head whose name is most like its own, or else to the nearest."""
    order = [one.name for one in sheet.columns]
    cored = [name for head in heads for name in head]
    if not cored:
        return

    def distance(part: str, head: str) -> tuple[int, bool, int]:
        shared = {*header_words(part).split()} & {*header_words(head).split()}
        gap = order.index(part) - order.index(head)
        return -len(shared), gap < 0, abs(gap)

    for part in (name for name in parts if name not in cored):
        for origin in sorted(sheet.filled_in[part]):
            if near := [(distance(part, name), name) for name in cored if origin in sheet.filled_in[name]]:
                yield [min(near)[1], part]
            elif len(heads) == 1:
                yield [cored[0], part]


def _united(groups: Sequence[list[str]]) -> list[list[str]]:
    united: list[list[str]] = []
    for group in filter(None, groups):
        touching = [known for known in united if {*known} & {*group}]
        united = [known for known in united if known not in touching]
        united.append(list(dict.fromkeys([*(name for known in touching for name in known), *group])))
    return united
