"""The table of field types, which says how each is normalised and how it is compared by default."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import polars as pl

from matching.io import Formats, number_readings
from matching.normalise import addresses, contacts, dates, names
from matching.normalise.text import Parts, compact, fold, numerals, replace_words

Cleaner = Callable[[pl.Series, Mapping[str, str], Formats], Parts]


@dataclass(frozen=True)
class FieldType:
    title: str
    clean: Cleaner
    method: str
    """How a comparison of this field compares, unless it says otherwise."""
    weight: float
    """How much a proposal lets this field count."""
    parts: Mapping[str, str] = field(default_factory=dict)
    """What is split out of the value, to be named as `field.part`."""
    derived: Mapping[str, Callable[[pl.Series], pl.Series]] = field(default_factory=dict)
    """The parts that follow from the normalised value alone, and so are worked out only if something reads them."""
    telling: bool = False
    """Whether a value points to few records, as a name does and a country does not."""
    format: str | None = None
    """The setting of `Formats` that reading it depends on."""


def _words(split: Callable[[pl.Series], Parts]) -> Cleaner:
    """A cleaner that folds the text and replaces synonyms word by word before `split`."""

    def clean(values: pl.Series, synonyms: Mapping[str, str], formats: Formats) -> Parts:
        said, meant = (fold(pl.Series(list(side), dtype=pl.String)) for side in (synonyms, synonyms.values()))
        return split(replace_words(fold(values), {word: to for word, to in zip(said, meant, strict=True) if word}))

    return clean


def _whole(split: Callable[[pl.Series, Formats], Parts]) -> Cleaner:
    """A cleaner that replaces synonyms only where they are the whole value before `split`."""

    def clean(values: pl.Series, synonyms: Mapping[str, str], formats: Formats) -> Parts:
        if synonyms:
            meant = {said.strip().lower(): to for said, to in synonyms.items()}
            values = values.str.strip_chars().str.to_lowercase().replace_strict(meant, default=values)
        return split(values, formats)

    return clean


def _number(values: pl.Series, formats: Formats) -> Parts:
    """Read numbers as exact decimals. What cannot be read is kept as text, with its signs, so that <5 is not 5."""
    readings = number_readings(values)
    preferred = readings.pop(formats.decimal_mark or "point")
    read = preferred.fill_null(readings.popitem()[1]).cast(pl.String)
    return {"": read.str.replace(r"\.?0*$", "").fill_null(values.str.strip_chars().str.to_lowercase())}


FIELD_TYPES = {
    "text": FieldType(
        "Text",
        _words(lambda folded: {"": folded}),
        method="qgram",
        weight=1,
        parts={"numerals": "numbers in it"},
        derived={"numerals": numerals},
    ),
    "person_name": FieldType(
        "Person's name",
        _words(names.person_name),
        method="word_by_word",
        weight=5,
        parts={"generation": "Jr, Sr or III"},
        telling=True,
    ),
    "company_name": FieldType(
        "Company name",
        _words(names.company_name),
        method="word_by_word",
        weight=5,
        parts={"legal_form": "legal form", "numerals": "numbers in it"},
        derived={"numerals": numerals},
        telling=True,
    ),
    "street": FieldType(
        "Street address",
        _words(addresses.street),
        method="qgram",
        weight=3,
        parts={"number": "house number", "postcode": "postcode in it", "outward": "outward part of its postcode"},
        derived={"number": addresses.house_number},
        telling=True,
    ),
    "postcode": FieldType(
        "Postcode",
        _words(addresses.postcode),
        method="normalised_exact",
        weight=1,
        parts={"outward": "outward part"},
        derived={"outward": addresses.outward},
    ),
    "country": FieldType("Country", _words(addresses.country), method="normalised_exact", weight=0.5),
    "phone": FieldType(
        "Phone number",
        _whole(lambda values, formats: contacts.phone(values)),
        method="phone",
        weight=3,
        parts={"country": "calling code", "local": "last seven digits"},
        derived={"local": contacts.local_number},
        telling=True,
    ),
    "email": FieldType(
        "E-mail address",
        _whole(lambda values, formats: {"": contacts.mailbox(values, everywhere=False)}),
        method="email",
        weight=4,
        parts={"domain": "domain", "user": "part before the @"},
        derived={"domain": contacts.domain, "user": contacts.user},
        telling=True,
    ),
    "identifier": FieldType(
        "Identifier",
        _whole(lambda values, formats: {"": compact(values)}),
        method="normalised_exact",
        weight=4,
        telling=True,
    ),
    "date": FieldType(
        "Date", _whole(dates.date), method="normalised_exact", weight=3, parts={"year": "year"}, format="date_order"
    ),
    "time": FieldType("Time of day", _whole(dates.time), method="time_distance", weight=1),
    "datetime": FieldType(
        "Date and time",
        _whole(dates.date_time),
        method="datetime_distance",
        weight=2,
        parts={"date": "date", "year": "year"},
        format="date_order",
    ),
    "number": FieldType("Number", _whole(_number), method="numeric_distance", weight=1, format="decimal_mark"),
}
