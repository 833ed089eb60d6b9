"""The table of field types, which says how each is normalised and how it is compared by default."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import polars as pl

from matching.io import Formats, number_readings
from matching.normalise import addresses, companies, contacts, coordinates, dates, identifiers, people
from matching.normalise.text import Parts, numerals
from matching.normalise.vocabulary import Vocabulary

Cleaner = Callable[[pl.Series, Vocabulary, Formats], Parts]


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
    separator: str = " "
    """What goes between the values of a field that reads several columns."""


def _words(split: Callable[[pl.Series, Vocabulary], Parts]) -> Cleaner:
    """A cleaner that reads words, and no dates or numbers."""
    return lambda values, vocabulary, formats: split(values, vocabulary)


def _whole(split: Callable[[pl.Series, Formats], Parts]) -> Cleaner:
    """A cleaner that replaces synonyms only where they are the whole value before `split`."""
    return lambda values, vocabulary, formats: split(vocabulary.whole(values), formats)


def _number(values: pl.Series, formats: Formats) -> Parts:
    """Read numbers as exact decimals. What cannot be read is kept as text, with its signs, so that <5 is not 5."""
    readings = number_readings(values)
    preferred = readings.pop(formats.decimal_mark or "point")
    read = preferred.fill_null(readings.popitem()[1]).cast(pl.String)
    return {"": read.str.replace(r"\.?0*$", "").fill_null(values.str.strip_chars().str.to_lowercase())}


FIELD_TYPES = {
    "text": FieldType(
        "Text",
        _words(lambda values, vocabulary: {"": vocabulary.folded(values)}),
        method="qgram",
        weight=1,
        parts={"numerals": "numbers in it"},
        derived={"numerals": numerals},
    ),
    "person_name": FieldType(
        "Person's name",
        _words(people.person_name),
        method="word_by_word",
        weight=5,
        parts={
            "given": "first given name",
            "middle": "further given names",
            "surname": "surname",
            "generation": "Jr, Sr or III",
            "sex": "sex that its title shows",
        },
        telling=True,
    ),
    "sex": FieldType("Sex", _words(people.sex), method="normalised_exact", weight=0.5),
    "company_name": FieldType(
        "Company name",
        _words(companies.company_name),
        method="word_by_word",
        weight=5,
        parts={
            "legal_form": "legal form",
            "alias": "name that it trades under",
            "branch": "branch that it names",
            "numerals": "numbers in it",
        },
        derived={"numerals": numerals},
        telling=True,
    ),
    "street": FieldType(
        "Street address",
        _words(addresses.street),
        method="qgram",
        weight=3,
        parts={
            "name": "street's name alone",
            "number": "house number",
            "flat": "flat number",
            "postcode": "postcode in it",
            "outward": "outward part of its postcode",
        },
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
        parts={"country": "calling code", "local": "last seven digits", "all": "every number in it"},
        derived={"local": contacts.local_number},
        separator="; ",
        telling=True,
    ),
    "email": FieldType(
        "E-mail address",
        _whole(lambda values, formats: contacts.email(values)),
        method="email",
        weight=4,
        parts={"domain": "domain", "user": "part before the @", "all": "every address in it"},
        derived={"domain": contacts.domain, "user": contacts.user},
        separator="; ",
        telling=True,
    ),
    "identifier": FieldType(
        "Identifier", _words(identifiers.identifier), method="normalised_exact", weight=4, telling=True
    ),
    "vat_number": FieldType(
        "VAT number",
        _words(identifiers.vat_number),
        method="normalised_exact",
        weight=4,
        parts={"country": "country of its prefix"},
        telling=True,
    ),
    "national_id": FieldType(
        "National id or company number",
        _words(identifiers.national_id),
        method="normalised_exact",
        weight=4,
        telling=True,
    ),
    "iban": FieldType(
        "Bank account (IBAN)", _words(identifiers.iban), method="normalised_exact", weight=4, telling=True
    ),
    "coordinates": FieldType(
        "Latitude and longitude", _words(coordinates.coordinates), method="geo_distance", weight=2, separator="; "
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
