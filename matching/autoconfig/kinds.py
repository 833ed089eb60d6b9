"""The table of what a column can hold. A kind is finer than a field's type: a surname is a part of a person's name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    title: str
    type: str
    """The type of the field that reads such a column."""


KINDS = {
    "person_name": Kind("Person's full name", "person_name"),
    "title": Kind("Title, such as Mr or Dr", "person_name"),
    "given": Kind("Given name", "person_name"),
    "middle": Kind("Middle name or initial", "person_name"),
    "surname": Kind("Surname", "person_name"),
    "suffix": Kind("Suffix, such as Jr", "person_name"),
    "sex": Kind("Sex", "sex"),
    "birth_date": Kind("Date of birth", "date"),
    "company_name": Kind("Company name", "company_name"),
    "name_line": Kind("Rest of a company name", "company_name"),
    "address": Kind("Whole address on one line", "street"),
    "house_number": Kind("House number", "street"),
    "street": Kind("Street", "street"),
    "street_line": Kind("Second line of an address", "street"),
    "flat": Kind("Flat or unit", "street"),
    "postcode": Kind("Postcode", "postcode"),
    "country": Kind("Country", "country"),
    "coordinates": Kind("Latitude and longitude", "coordinates"),
    "latitude": Kind("Latitude", "coordinates"),
    "longitude": Kind("Longitude", "coordinates"),
    "phone": Kind("Phone number", "phone"),
    "email": Kind("E-mail address", "email"),
    "vat_number": Kind("VAT number", "vat_number"),
    "iban": Kind("Bank account (IBAN)", "iban"),
    "national_id": Kind("National id or company number", "national_id"),
    "identifier": Kind("Other code", "identifier"),
    "date": Kind("Other date", "date"),
    "year": Kind("Year", "text"),
    "month": Kind("Month of a date", "date"),
    "day": Kind("Day of a date", "date"),
    "datetime": Kind("Date and time", "datetime"),
    "time": Kind("Time of day", "time"),
    "number": Kind("Amount", "number"),
    # Volume 12 is not nearly volume 13, so these are compared as text.
    "integer": Kind("Whole number", "text"),
    "status": Kind("Status", "text"),
    "text": Kind("Text", "text"),
}
UNUSED = "unused"
"""What a user chooses, in place of a kind, for a column that is not to be compared."""
NAME_PARTS = ("title", "given", "middle", "surname", "suffix")
