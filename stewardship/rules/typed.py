"""Percentages and lines of pairs, as the editor shows them and reads them back.

What cannot be read stays in the draft as it was typed, so that nothing is lost and the rule set's check refuses it.
"""

import re
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from matching.rules import Fault, RuleSet, shapes

BETWEEN = "=>"
"""What separates the two sides of a line of synonyms, codes or column names."""
_SHARE = re.compile(r"([0-9]{1,3}|[0-9]{0,3}[.,][0-9]{1,20})\s*(%?)")


def read_share(text: str) -> float | str:
    """Read 95%, 95, 0.95 and 0,95 alike. Without a % sign, a number up to 1 is a share."""
    if not (found := _SHARE.fullmatch(text)):
        return text
    number = Decimal(found[1].replace(",", "."))
    share = number / 100 if found[2] or number > 1 else number
    return float(share) if share <= 1 else text


def shown_share(value: float | str) -> str:
    share = read_share(value) if isinstance(value, str) else value
    return share if isinstance(share, str) else f"{(Decimal(repr(share)) * 100).normalize():f}%"


def read_pairs(text: str) -> dict[str, str] | str:
    try:
        return _pairs(text)
    except ValueError:
        return text


def shown_pairs(value: dict[str, str] | str) -> str:
    return value if isinstance(value, str) else "\n".join(f"{one} {BETWEEN} {other}" for one, other in value.items())


def reworded(fault: Fault, data: dict[str, Any]) -> Fault:
    """The fault in the editor's terms, if it is of text that the editor could not read."""
    model: type[BaseModel] = RuleSet
    value: Any = data
    shape = None
    for step in fault.at:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) else None
        elif isinstance(value, dict) and (shape := next((one for one in shapes(model) if one.name == step), None)):
            model, value = shape.kind if issubclass(shape.kind, BaseModel) else model, value.get(step)
        else:
            return fault
    if shape and shape.is_share and isinstance(value, str) and isinstance(read_share(value), str):
        return Fault(fault.at, f"This should be from 0% to 100%, such as 95% or 0.95, not {value!r:.80}.")
    if shape and shape.kind is dict and isinstance(value, str):
        try:
            _pairs(value)
        except ValueError as error:
            return Fault(fault.at, str(error))
    return fault


def _pairs(text: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        # Two columns that are pasted from a spreadsheet have a tab between them.
        sides = [side.strip() for side in line.split(BETWEEN if BETWEEN in line else "\t")]
        if len(sides) != 2 or not sides[0]:
            raise ValueError(f"Line {number}, {line.strip()!r:.80}, cannot be read. Write it as: this {BETWEEN} that")
        if pairs.setdefault(sides[0], sides[1]) != sides[1]:
            raise ValueError(f"Line {number} gives {sides[0]!r:.80} a second meaning. Keep one.")
    return pairs
