"""The words that a field's cleaning spells one way, such as Ltd and Limited. Screens do not mark them."""

from collections.abc import Mapping, Sequence

from matching.rules import RuleSet

_LISTS = {"company_name": ("company_words", "legal_forms"), "street": ("street_words",)}
_MOST_WORDS = 4


def spellings_of(rules: RuleSet, field: str | None) -> dict[str, str]:
    """Each spelling that a field knows, with its standard one."""
    known: dict[str, str] = {}
    for settings in (one for one in rules.fields if one.name == field):
        for name in _LISTS.get(settings.type, ()):
            known |= settings.vocabulary.spellings(name)
    return known


def terms(words: Sequence[str], spellings: Mapping[str, str]) -> list[tuple[str, range]]:
    """Plain words as terms, each in its standard spelling and with the places of its words. The longest term wins."""
    found, start = [], 0
    while start < len(words):
        for end in range(min(start + _MOST_WORDS, len(words)), start, -1):
            some = words[start:end]
            # Initials, as in S.A., are one word.
            written = ("" if all(len(word) == 1 for word in some) else " ").join(some)
            if written in spellings or len(some) == 1:
                break
        found.append((spellings.get(written, written), range(start, end)))
        start = end
    return found
