"""Guesses about columns: what each holds, which is a key, and which of a further source's are already known.

A column's values decide its type, and its name settles what they leave open.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher

import polars as pl

from matching.compare import given_names
from matching.io import Formats, find_column, header_key, number_readings
from matching.normalise import (
    Vocabulary,
    company_name,
    find_placeholders,
    fold,
    read_dates,
    read_moments,
    spellings,
    time,
)

_VALUES_TO_INSPECT = 1_000
_HINTS = {
    "key": r"^(?:\w+ )?(?:id|key|uuid|guid|pk)$|^(?:row|record|rec|line) ?(?:no|nr|num|number)?$|^(?:no|nr|index)$",
    "source": r"^(?:source|src|system|origin|quelle|dataset)(?: (?:system|name|file))?$",
    "created": r"creat|insert|erstellt|angelegt",
    "updated": r"updat|modif|chang|timestamp|geandert|loaded",
    "date": r"\b(?:birth)?date\b|datum|\bdob\b|\bborn\b|birthday|geburtstag|\bfecha\b|naissance",
    "phone": r"phone|\btel|mobil|\bcell|\bfax|handy",
    "postcode": r"post ?(?:al )?code|\bzip|\bplz\b|postleitzahl|\bcep\b",
    "country": r"country|\bland\b|\bpays\b|\bpais\b",
    "street": r"street|addr|adresse|stra(?:ss|ß)e|anschrift|\brue\b",
    "company_name": r"company|supplier|vendor|organi[sz]ation|business|\bfirm|employer|agency|lieferant|societe",
    "person_name": r"(?:first|last|given|family|sur|fore|middle|full|contact|vor|nach|\b[fl]) ?name|prenom|director",
    "title": r"tit(?:le|el|re|ulo)|bezeichnung|product",
    "name": r"name|\bnom\b|nombre|customer",
    "official": r"\b(?:vat|tax|ein|tin|duns|lei|ssn|soc sec|nino|passport|siren|siret|ust|abn|cnpj|cpf|nif|npi|nhs)"
    r"(?:id|no|nr)?\b|registration|national|steuer|social security|company (?:no|number)",
}
_ROWS_TO_INSPECT = 5_000
_LEAST_FIT = 0.5


@dataclass(frozen=True)
class Profile:
    name: str
    type: str
    filled: float
    """The share of records that have a value."""
    distinct: float
    """Distinct values for each value."""
    words: float
    """The mean number of words in a value."""
    zero_is_blank: bool = False
    """Whether it holds measurements, such as prices or latitudes, and far too many of them are 0."""

    def hints(self, hint: str) -> bool:
        return hints(self.name, hint)


def hints(column: str, hint: str) -> bool:
    spaced = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column)).strip().lower()
    return bool(re.search(_HINTS[hint], spaced))


def profile(column: pl.Series) -> Profile:
    sample = column.gather_every(max(1, len(column) // (20 * _VALUES_TO_INSPECT))).str.strip_chars().str.head(500)
    real = sample.filter((sample != "") & ~find_placeholders(sample, "text"))
    if real.is_empty():
        return Profile(column.name, "text", 0, 0, 0)
    inspected = real.gather_every(max(1, len(real) // _VALUES_TO_INSPECT))
    distinct = real.n_unique() / len(real)
    words = _share(inspected.str.count_matches(r"\S+"))
    kind = _guess_type(column.name, inspected, distinct)
    zero_is_blank = kind == "number" and _too_many_zeros(real)
    return Profile(column.name, kind, len(real) / len(sample), distinct, words, zero_is_blank)


def guess_key(values: pl.DataFrame) -> str | None:
    """Find a column that has a different value in every row, and is named or looks like a key."""

    def tells_apart(column: pl.Series) -> bool:
        trimmed = column.str.strip_chars()
        return not trimmed.str.contains(r"^$|\s").any() and trimmed.n_unique() == len(trimmed)

    unique = [c.str.strip_chars() for c in values if tells_apart(c.head(_VALUES_TO_INSPECT)) and tells_apart(c)]
    named = [column.name for column in unique if hints(column.name, "key") and not hints(column.name, "official")]
    leading = [c.name for c in unique if c.name == values.columns[0] and c.str.contains(r"^[^@]*\d[^@]*$").all()]
    return next(iter(named + leading), None)


def _share(flags: pl.Series) -> float:
    return float(flags.fill_null(0).sum()) / len(flags)


def _too_many_zeros(values: pl.Series) -> bool:
    """Whether 0 seems to stand for a blank. In a count, 0 may be the commonest value, but 1 is not far behind."""
    zero = values.str.contains(r"^0(?:[.,]0+)?$")
    others = values.filter(~zero)
    return _share(zero) >= 0.05 and others.n_unique() >= 20 and _share(others.is_in(["1", "1.0"])) < 0.01


def _guess_type(name: str, values: pl.Series, distinct: float) -> str:
    folded = fold(values)

    def like(pattern: str, text: pl.Series = values) -> float:
        return _share(text.str.contains(pattern))

    def dates() -> float:
        """Give the share of dates. Serial numbers look like any code, so they count only under a date's name."""
        read = read_moments if hints(name, "date") else read_dates
        return _share(read(values, None).dt.year().is_between(1500, 2200))

    def enough(hint: str, share: float, unhinted: float, hinted: float = 0) -> bool:
        return share >= (hinted if hints(name, hint) else unhinted)

    dialled = like(r"^\+?[\d\s()./-]{6,}(?:\D{1,6}\d+)?$")
    street_words = "|".join(word for word, normalised in spellings("street_words").items() if len(normalised) > 1)
    tests: dict[str, Callable[[], bool]] = {
        "email": lambda: like(r"^\S+@\S+$") >= 0.7,
        "datetime": lambda: like(r"\d:\d\d") >= 0.8 and like(r"\b0?0:00(?::00)?\D*$") < 0.9 and dates() >= 0.8,
        "date": lambda: dates() >= 0.8 and not hints(name, "phone"),
        "time": lambda: _share(time(values, Formats())[""].str.contains(":")) >= 0.8,
        "phone": lambda: (
            dialled >= 0.7
            and not hints(name, "official")
            and enough("phone", like(r"^\+|\d{3}\)?[ /.-]+\d{3}[ .-]\d{4}$|^0\d{2,4}[ /-]\d"), 0.3)
        ),
        "postcode": lambda: (
            like(r"\d") >= 0.7 and enough("postcode", like(r"^[a-z]{1,2}\d\w? ?\d[a-z]{2}$", folded), 0.7)
        ),
        "country": lambda: enough("country", _share(folded.is_in(list(spellings("countries")))), 0.9),
        "street": lambda: (
            like(r"\p{L}") >= 0.7
            and enough("street", like(rf"^\d+\w? .*\b(?:{street_words})\b|(?:strasse|str|weg) \d+\w?$", folded), 0.5)
        ),
        "identifier": lambda: (
            like(r"\d") >= 0.8
            and (
                hints(name, "official")
                or (distinct >= 0.2 and like(r"^[A-Za-z -]{0,6}\d[\w /-]{2,}\w$") >= 0.7 and _is_code(values))
            )
        ),
        "number": lambda: _share(pl.select(pl.coalesce(*number_readings(values).values()))[:, 0].is_not_null()) >= 0.9,
        "company_name": lambda: (
            _share(company_name(values, Vocabulary())["legal_form"] != "") >= 0.25
            or (hints(name, "company_name") and not hints(name, "person_name"))
        ),
        "person_name": lambda: (
            _share(values.str.count_matches(r"\S+")) <= 4
            # Many long values mean lists of people, such as authors.
            and (hints(name, "person_name") or _share(folded.str.count_matches(" ") >= 4) < 0.2)
            and enough(
                "person_name",
                _share(folded.str.extract(r"^(\w+)").is_in(given_names())),
                0.25 if hints(name, "name") else 0.5,
            )
        ),
    }
    guessed = next((kind for kind, test in tests.items() if test()), "text")
    # Names that mostly hold digits are those of products.
    named = hints(name, "name") and distinct >= 0.2 and like(r"\d") < 0.5
    return "company_name" if guessed == "text" and named else guessed


def _is_code(values: pl.Series) -> bool:
    """Whether the values are codes, which have many digits and about one length.

    Amounts vary, and phrases have words.
    """
    digits = values.str.count_matches(r"\d").cast(pl.Int64)
    usual = digits.sort()[len(digits) // 2]
    return bool(
        usual >= 5 and _share((digits - usual).abs() <= 1) >= 0.7 and _share(values.str.contains(r"[a-z]{4}")) < 0.3
    )


def guess_renames(known: pl.DataFrame, further: pl.DataFrame) -> dict[str, str]:
    """Pair a further source's columns with the known ones of other names, by their words, types and names."""
    theirs = [column for column in further if not find_column(known.columns, column.name)]
    ours = [column for column in known if not find_column(further.columns, column.name)]
    if not theirs or not ours:
        return {}
    described = [[(profile(column), _words(column)) for column in side] for side in (theirs, ours)]
    fits = [(_fit(*one, *other), one[0].name, other[0].name) for one in described[0] for other in described[1]]
    renames: dict[str, str] = {}
    for fit, their_name, our_name in sorted(fits, key=lambda found: -found[0]):
        if fit >= _LEAST_FIT and their_name not in renames and our_name not in renames.values():
            renames[their_name] = our_name
    return {name: renames[name] for name in further.columns if name in renames}


def _words(column: pl.Series) -> set[str]:
    sample = column.gather_every(max(1, len(column) // _ROWS_TO_INSPECT)).str.head(500)
    return set(fold(sample).str.split(" ").explode()) - {""}


def _fit(one: Profile, words: set[str], other: Profile, other_words: set[str]) -> float:
    overlap = len(words & other_words) / max(1, len(words) * len(other_words)) ** 0.5
    same_type = (one.type == other.type) * (0.15 if one.type in ("text", "number", "identifier") else 0.5)
    names = SequenceMatcher(None, header_key(one.name), header_key(other.name)).ratio()
    return float(1.5 * overlap + same_type + 0.5 * names**2)
