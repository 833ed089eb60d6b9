"""The table of what is graded of each type of field."""

from collections.abc import Callable
from dataclasses import dataclass

from matching.compare import addresses, companies, contacts, identifiers, people
from matching.compare.grades import Grader
from matching.normalise import NormalisedRecords


@dataclass(frozen=True)
class Aspects:
    names: tuple[str, ...]
    grader: Callable[[NormalisedRecords, str], Grader]
    """Builds the grader of one whole field, which gives its grades in the order of `names`."""


ASPECTS = {
    "text": Aspects(("words", "numbers"), companies.text),
    "person_name": Aspects(("given", "middle", "surname", "generation", "sex"), people.person_name),
    "sex": Aspects(("sex",), people.sex),
    "date": Aspects(("date",), people.date),
    "company_name": Aspects(("words", "legal_form"), companies.company_name),
    "street": Aspects(("street", "house", "flat", "postcode"), addresses.street),
    "postcode": Aspects(("postcode",), addresses.postcode),
    "coordinates": Aspects(("place",), addresses.coordinates),
    "phone": Aspects(("phone",), contacts.phone),
    "email": Aspects(("email", "personal"), contacts.email),
    "identifier": Aspects(("code",), identifiers.identifier),
    "vat_number": Aspects(("vat_number",), identifiers.identifier),
    "national_id": Aspects(("national_id",), identifiers.identifier),
    "iban": Aspects(("bank_account",), identifiers.identifier),
}
