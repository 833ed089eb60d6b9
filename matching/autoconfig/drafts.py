"""Put columns together as fields: the parts of a name or an address, all phones, and other sources' like columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import polars as pl

from matching.autoconfig.alignment import LEAST_FIT, Described, fit
from matching.autoconfig.columns import Profile
from matching.autoconfig.kinds import KINDS, NAME_PARTS
from matching.autoconfig.sheet import Sheet
from matching.autoconfig.values import share
from matching.normalise import fold

_STREET_PARTS = ("house_number", "street", "street_line", "flat")
_ROWS_TO_COMPARE = 1_000


@dataclass(frozen=True)
class Draft:
    """A field in the making."""

    kind: str
    columns: tuple[Profile, ...]

    @property
    def type(self) -> str:
        return KINDS[self.kind].type

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def chosen(self) -> bool:
        return any(column.chosen for column in self.columns)

    def hints(self, *any_of: str) -> bool:
        return any(column.hints(*any_of) for column in self.columns)

    def text(self, values: pl.DataFrame) -> pl.Series:
        """Its value in each row of a frame that has null for a blank."""
        joined = pl.concat_str([values[name] for name in self.names], separator=" ", ignore_nulls=True)
        return pl.select(joined.replace("", None)).to_series().rename(self.names[0])

    def origins(self, sheet: Sheet) -> frozenset[int]:
        return frozenset().union(*(sheet.filled_in[name] for name in self.names))


def compose(sheet: Sheet, columns: Sequence[Profile]) -> tuple[list[Draft], dict[str, str]]:
    """Give the drafts in the order of their columns, and the columns that only repeat others, with the reason."""
    people, repeats = _people(sheet, columns)
    drafts = [*people, *_gathered(columns), *_runs(sheet, columns)]
    taken = {name for draft in drafts for name in draft.names} | repeats.keys()
    drafts += [Draft(_alone(column), (column,)) for column in columns if column.name not in taken]
    order = [column.name for column in columns]
    drafts.sort(key=lambda draft: min(map(order.index, draft.names)))
    return _across_sources(sheet, _whole_addresses(sheet, drafts)), repeats


def _alone(column: Profile) -> str:
    """The kind of a part whose whole is not there."""
    lone = {"latitude": "number", "longitude": "number", "month": "integer", "day": "integer"}
    parts = (*NAME_PARTS, *_STREET_PARTS, "name_line")
    return lone.get(column.kind, "text" if column.kind in parts else column.kind)


def _ordered(columns: Sequence[Profile], kinds: Sequence[str]) -> tuple[Profile, ...]:
    return tuple(sorted(columns, key=lambda column: kinds.index(column.kind)))


def _gathered(columns: Sequence[Profile]) -> Iterator[Draft]:
    for kind in ("phone", "email"):
        if found := tuple(column for column in columns if column.kind == kind):
            yield Draft(kind, found)


def _by_origin(sheet: Sheet, columns: Sequence[Profile]) -> Iterator[list[Profile]]:
    for origin in sorted(frozenset().union(*sheet.filled_in.values())):
        yield [column for column in columns if origin in sheet.filled_in[column.name]]


def _united(groups: Sequence[Sequence[Profile]]) -> list[list[Profile]]:
    """Unite the sources' groups of columns that have a column in common."""
    united: list[list[Profile]] = []
    for group in groups:
        touching = [known for known in united if any(column in known for column in group)]
        united = [known for known in united if known not in touching]
        united.append(list(dict.fromkeys([*(column for known in touching for column in known), *group])))
    return united


def _runs(sheet: Sheet, columns: Sequence[Profile]) -> Iterator[Draft]:
    """Give each part to the nearest column of the kind that it belongs to."""
    wholes = {
        ("street",): _STREET_PARTS,
        ("company_name",): ("company_name", "name_line"),
        ("latitude",): ("latitude", "longitude"),
        ("birth_date", "date"): ("birth_date", "date", "month", "day"),
    }
    for leading, kinds in wholes.items():
        groups: list[list[Profile]] = []
        for own in _by_origin(sheet, columns):
            heads = {one: [one] for one in own if one.kind in leading}
            # A month and a day go with a year, and not with a whole date.
            open_heads = [one for one in heads if one.type != "date" or one.values.like("^.{4}$") >= 0.9]
            for part in (one for one in own if open_heads and one.kind in kinds and one.kind not in leading):
                heads[min(open_heads, key=lambda head: abs(own.index(head) + 0.1 - own.index(part)))].append(part)
            groups += heads.values()
        for group in _united(groups):
            kind = next(one.kind for one in group if one.kind in leading)
            if kind != "latitude":
                yield Draft(kind, _ordered(group, kinds))
            elif len(group) > 1:
                yield Draft("coordinates", _ordered(group, kinds))


def _people(sheet: Sheet, columns: Sequence[Profile]) -> tuple[list[Draft], dict[str, str]]:
    groups = _united([group for own in _by_origin(sheet, columns) for group in _persons(sheet, own)])
    names = [Draft("person_name", _ordered(group, NAME_PARTS)) for group in groups if _is_a_name(group)]
    names += [Draft("person_name", (column,)) for column in columns if column.kind == "person_name"]
    # Of a full name and its own parts, the one that more sources have stays, or else the one that says more.
    names.sort(key=lambda name: (-name.chosen, -len(name.origins(sheet)), -_word_count(name.text(sheet.sample))))
    kept: list[Draft] = []
    repeats: dict[str, str] = {}
    for name in names:
        same = next((known for known in kept if _repeats(name.text(sheet.sample), known.text(sheet.sample))), None)
        if same and not name.chosen:
            repeats |= dict.fromkeys(name.names, f"It repeats the name in {' and '.join(same.names)}.")
        else:
            kept.append(name)
    # A title or a Jr in a column of its own goes with the full name beside it.
    loose = [one for group in groups if not _is_a_name(group) for one in group if one.kind in ("title", "suffix")]
    loose += [one for one in columns if one.name in repeats and one.kind in ("title", "suffix")]
    for at, name in enumerate(kept):
        if own := [one for one in loose if len(name.columns) == 1 and sheet.filled_in[one.name] <= name.origins(sheet)]:
            kept[at] = Draft(name.kind, _ordered([*name.columns, *own], ("title", *KINDS)))
            loose = [one for one in loose if one not in own]
    used = {column for name in kept for column in name.names}
    return kept, {column: reason for column, reason in repeats.items() if column not in used}


def _is_a_name(group: Sequence[Profile]) -> bool:
    return any(column.kind in ("given", "surname") for column in group)


def _persons(sheet: Sheet, columns: Sequence[Profile]) -> Iterator[list[Profile]]:
    """Share out one source's parts of names among the people whom a row names, such as a customer and a spouse."""
    parts = [column for column in columns if column.kind in NAME_PARTS]
    group: list[Profile] = []
    for at, part in enumerate(parts):
        complete = all({"given", "surname"} <= {one.kind for one in side} for side in (group, parts[at:]))
        if complete and part.kind not in ("middle", "suffix"):
            yield group
            group = []
        # Another form of the same given name, such as the one that a person goes by, is no middle name.
        same = (one for one in group if one.kind == part.kind)
        if not any(_shared_words(sheet.sample[part.name], sheet.sample[one.name]) >= 0.25 for one in same):
            group.append(part)
    if group:
        yield group


def _word_count(text: pl.Series) -> int:
    return int(text.str.count_matches("[^ ]+").sum())


def _shared_words(one: pl.Series, other: pl.Series) -> float:
    """The mean share of the shorter value's words that the other value of its row has."""
    both = pl.DataFrame({"one": one, "other": other}).drop_nulls().head(_ROWS_TO_COMPARE)
    words = pl.DataFrame([fold(column).str.split(" ") for column in both])
    shorter = pl.min_horizontal(pl.all().list.len())
    return share(words.select(pl.col("one").list.set_intersection("other").list.len() / shorter).to_series())


def _repeats(one: pl.Series, other: pl.Series) -> bool:
    return _shared_words(one, other) >= 0.7


def _whole_addresses(sheet: Sheet, drafts: list[Draft]) -> list[Draft]:
    """Where one source has an address on one line, add the postcode and town to another's street."""
    for line in (draft for draft in drafts if draft.kind == "address"):
        others = [draft for draft in drafts if not draft.origins(sheet) & line.origins(sheet)]
        if street := next((draft for draft in others if draft.kind == "street"), None):
            words = Described.of("text", line.text(sheet.sample)).words
            codes = [draft for draft in others if draft.kind == "postcode"][:1]
            places = [draft for draft in others if draft.kind == "text" and _is_within(sheet, draft, words)]
            whole = replace(street, columns=tuple(one for part in (street, *codes, *places) for one in part.columns))
            drafts = [whole if draft is street else draft for draft in drafts if draft not in (*codes, *places)]
    return drafts


def _is_within(sheet: Sheet, draft: Draft, words: frozenset[str]) -> bool:
    column = draft.columns[0]
    found = sum(word in words for word in column.values.words.list.last()) / len(column.values)
    return column.is_wordy and column.words <= 3 and found >= 0.4


def _across_sources(sheet: Sheet, drafts: list[Draft]) -> list[Draft]:
    """Make one field of drafts that hold the same thing for different sources."""
    apart = [(a, b) for a, b in combinations(drafts, 2) if not a.origins(sheet) & b.origins(sheet)]
    described = {
        draft: Described.of(_as_a_whole(draft), draft.text(sheet.sample), draft.columns[0].headers)
        for draft in {draft for pair in apart for draft in pair}
    }
    fits = [(fit(described[one], described[other]), one, other) for one, other in apart]
    now = {draft: draft for draft in drafts}
    for closeness, one, other in sorted(fits, key=lambda found: -found[0]):
        first, second = sorted((now[one], now[other]), key=list(now.values()).index)
        if closeness >= LEAST_FIT and not first.origins(sheet) & second.origins(sheet):
            kind = min(first.kind, second.kind, key=list(KINDS).index)
            both = Draft(kind, first.columns + second.columns)
            now = {draft: both if its in (first, second) else its for draft, its in now.items()}
    return list(dict.fromkeys(now.values()))


def _as_a_whole(draft: Draft) -> str:
    return "street" if draft.kind == "address" else draft.kind
