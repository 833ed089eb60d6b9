"""The limits on the size of input."""

import sys
from dataclasses import dataclass, fields

from matching.core.errors import InputError

MB = 1_000_000


@dataclass(frozen=True)
class Limits:
    """The largest input that is accepted. Anything larger is refused before it costs time or memory."""

    max_file_mb: int = 2_000
    max_unpacked_mb: int = 2_000
    max_columns: int = 1_000
    max_cell_characters: int = 1_000_000
    max_rule_characters: int = 5_000_000
    max_rule_values: int = 200_000
    max_rule_depth: int = 24
    max_unpacked_ratio: int = 500
    max_name_characters: int = 1_000

    def check(self, name: str, amount: float, fault: str) -> None:
        """Raise an InputError that starts with `fault` if `amount` is over the limit called `name`."""
        if amount > getattr(self, name):
            raise self.refusal(name, fault)

    def refusal(self, name: str, fault: str) -> InputError:
        return InputError(f"{fault}; the limit is {getattr(self, name):,} ({name}).")


DEFAULT_LIMITS = Limits()
NO_LIMITS = Limits(*(sys.maxsize for _ in fields(Limits)))
