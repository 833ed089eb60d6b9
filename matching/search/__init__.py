"""Find records by what someone types, across spellings of an identifier or phone number and a typing error."""

from matching.search.slips import is_slip_of, slips_of
from matching.search.spellings import code_cores, phone_numbers
from matching.search.texts import TEXT_COLUMNS, find, search_texts

__all__ = ["TEXT_COLUMNS", "code_cores", "find", "is_slip_of", "phone_numbers", "search_texts", "slips_of"]
