"""Decide which of an entity's guarded values wait, and what it keeps meanwhile. docs/checks.md says why."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from matching.normalise import BANK_DETAILS, Meanings
from stewardship.entities.guard.changes import Change, Value


@dataclass(frozen=True)
class Before:
    """What one entity gave out in one column, before some of its records came to be in the present one."""

    entity_id: str
    value: Value
    change: Change | None = None
    is_waiting: bool = False
    is_succeeded: bool = False
    """The present entity is this one in all but its id."""
    is_guess: bool = False
    """They share no record, but a name."""


@dataclass(frozen=True)
class Case:
    """One guarded column of one entity."""

    column: str
    kind: str
    meanings: Meanings
    now: Value
    """What the rules choose."""
    befores: list[Before]
    offered: list[str]
    """The members' own values, now and in the generation before."""
    is_as_it_came: bool = False
    """The records that give the value had it when they were first loaded."""
    is_original: bool = False
    """Those records are unchanged since the first loads of their sources."""
    is_override: bool = False
    """`now` is not the rules' choice but a steward's, made for only some of the members."""

    def equals(self, value: Value) -> bool:
        return self.meanings.are_same(value.text, self.now.text)

    def is_blank(self, value: Value) -> bool:
        return self.meanings.is_blank(value.text)


@dataclass(frozen=True)
class Move:
    """How an entity came about."""

    entity_id: str
    generation: int
    is_loaded: bool
    """A load has added, changed or removed one of its records, or of those that they were with."""
    parted: frozenset[int]
    """The records that its members were with, and that are now elsewhere or gone."""
    loaded_at: Mapping[str, datetime] = field(default_factory=dict)
    """For each earlier entity, when a load last touched the records that it brings."""


def surviving_changes(move: Move, cases: Sequence[Case]) -> list[dict[str, Any]]:
    """The surviving values that hold an entity's changes back, or that record an accepted one."""
    cases = [_counted(move, case) for case in cases]
    differing = [case for case in cases if _differs(move, case)]
    suspect = [case for case in differing if move.is_loaded or not _is_regrouping(move, case)]
    if any(case.kind in BANK_DETAILS for case in suspect):
        # An old account must not go out under a new holder's name, nor the other way round.
        suspect += [case for case in differing if case.kind in BANK_DETAILS]
    held = {case.column: _held(move, case) for case in suspect}
    found = []
    for case in cases:
        own = _own(move, case)
        if change := held.get(case.column):
            found.append(change.surviving(is_accepted=False))
        elif own and own.change and not own.is_waiting and case.equals(own.value):
            found.append(replace(own.change, new=case.now).surviving(is_accepted=True))
    return found


def is_a_change(move: Move, case: Case) -> bool:
    return _differs(move, _counted(move, case))


def _counted(move: Move, case: Case) -> Case:
    return replace(case, befores=_counting(move, case))


def _own(move: Move, case: Case) -> Before | None:
    return next((one for one in case.befores if one.entity_id == move.entity_id), None)


def _counting(move: Move, case: Case) -> list[Before]:
    """The earlier values that count. A blank is one only for the entity's own id, or where there is no other."""
    if any(one.is_guess and case.equals(one.value) for one in case.befores):
        return []
    for one in case.befores:
        if move.parted and one.is_waiting and one.change and move.entity_id in one.change.earlier:
            # A merge has come apart, and this part has its id back.
            return [Before(move.entity_id, one.change.earlier[move.entity_id], is_waiting=True)]
    befores = [one for one in case.befores if not (one.is_guess and not one.is_succeeded and case.is_blank(one.value))]
    return [one for one in befores if one.entity_id == move.entity_id or not case.is_blank(one.value)] or befores


def _earlier(case: Case) -> dict[str, Value]:
    """The values that were given out, by entity id, with those behind a change that still waits."""
    behind = (one.change.earlier for one in case.befores if one.is_waiting and one.change)
    return {one.entity_id: one.value for one in case.befores} | {k: v for some in behind for k, v in some.items()}


def _differs(move: Move, case: Case) -> bool:
    earlier = (value for value in _earlier(case).values() if not case.is_blank(value))
    return not all(map(case.equals, [*(one.value for one in case.befores), *earlier]))


def _is_regrouping(move: Move, case: Case) -> bool:
    """Whether a change that stewards or the rules have caused brings out nothing that a load could have planted."""
    waiting = [one.change for one in case.befores if one.is_waiting]
    if move.parted and len(case.befores) == 1:
        has_the_new = any(not (one and one.new.records) or case.equals(one.new) for one in waiting)
        return not has_the_new and (case.is_blank(case.now) or case.is_as_it_came)
    return not waiting and (case.is_blank(case.now) or case.is_original)


def _held(move: Move, case: Case) -> Change | None:
    kept, own = _kept(move, case), _own(move, case)
    earlier = dict(sorted(_earlier(case).items()))
    same = case.meanings.are_same
    if all(case.is_blank(value) or same(value.text, kept.text) for value in earlier.values()):
        earlier = {}
    if case.equals(kept) and (not earlier or (move.parted and case.is_blank(case.now))):
        return None
    was = own.change if own and own.is_waiting else None
    if was and case.equals(was.new) and (was.kept, was.earlier) == (kept, earlier):
        return replace(was, column=case.column, new=case.now, is_override=case.is_override)
    return Change(case.column, kept, case.now, move.generation, earlier, case.is_override)


def _kept(move: Move, case: Case) -> Value:
    """What goes out meanwhile. It is blank wherever an old value could be somebody else's."""
    own, same = _own(move, case), case.meanings.are_same
    valued = [one for one in case.befores if not case.is_blank(one.value)]
    if any(not same(one.value.text, valued[0].value.text) for one in valued):
        # Of two suppliers that become one, the one that was made to look like the other has no say.
        times = [move.loaded_at.get(one.entity_id, datetime.max) for one in valued if one is not own]
        return own.value if own and move.loaded_at.get(own.entity_id, datetime.max) <= min(times) else Value()
    before = own or (valued or case.befores)[0]
    if not before.is_guess and any(same(text, before.value.text) for text in case.offered):
        return before.value
    has_left_with_them = not move.is_loaded and move.parted.intersection(before.value.records)
    stands = before.is_succeeded or (not before.is_guess and (own or not move.parted) and not has_left_with_them)
    return before.value if stands else Value()
