"""A pattern in plain words, such as “Same name and VAT number, another address”."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.utils.text import capfirst, get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from matching.model import FULL
from matching.patterns import BLANK, DIFFERENT, SAME, SIMILAR, Conditions, Pattern, Trait
from stewardship.campaigns.models import Campaign

_PHRASES = {
    SAME: gettext_lazy("same %(fields)s"),
    SAME + SIMILAR: gettext_lazy("same or similar %(fields)s"),
    SIMILAR: gettext_lazy("similar %(fields)s"),
    DIFFERENT: gettext_lazy("another %(fields)s"),
    SIMILAR + DIFFERENT: gettext_lazy("similar or another %(fields)s"),
    SIMILAR + DIFFERENT + BLANK: gettext_lazy("not the same %(fields)s"),
    SAME + SIMILAR + BLANK: gettext_lazy("no conflict in %(fields)s"),
    SAME + BLANK: gettext_lazy("same or missing %(fields)s"),
    SIMILAR + BLANK: gettext_lazy("similar or missing %(fields)s"),
    DIFFERENT + BLANK: gettext_lazy("another or missing %(fields)s"),
    BLANK: gettext_lazy("missing %(fields)s"),
    SAME + DIFFERENT: gettext_lazy("same or quite another %(fields)s"),
    SAME + SIMILAR + DIFFERENT: gettext_lazy("any %(fields)s but a missing one"),
    SAME + DIFFERENT + BLANK: gettext_lazy("any %(fields)s but a similar one"),
}
_TYPES = {
    "person_name": gettext_lazy("name"),
    "company_name": gettext_lazy("name"),
    "street": gettext_lazy("address"),
    "postcode": gettext_lazy("postcode"),
    "country": gettext_lazy("country"),
    "phone": gettext_lazy("phone"),
    "email": gettext_lazy("e-mail"),
    "vat_number": gettext_lazy("VAT number"),
    "iban": gettext_lazy("bank account"),
    "sex": gettext_lazy("sex"),
}
_PARTS = {
    "given": gettext_lazy("given name"),
    "middle": gettext_lazy("middle name"),
    "surname": gettext_lazy("surname"),
    "generation": gettext_lazy("Jr or Sr"),
    "legal_form": gettext_lazy("legal form"),
    "name": gettext_lazy("street"),
    "number": gettext_lazy("house number"),
    "flat": gettext_lazy("flat"),
    "postcode": gettext_lazy("postcode in the address"),
}


def name_of(pattern: Pattern, traits: Sequence[Trait], campaign: Campaign) -> str:
    """A pool of several kinds goes by the first, which is its largest."""
    first, more = _name(pattern[0], trait_titles(traits, campaign)), len(pattern) - 1
    if not more:
        return first
    pooled = ngettext("%(name)s, and %(count)d more kind", "%(name)s, and %(count)d more kinds", more)
    return pooled % {"name": first, "count": more}


def trait_titles(traits: Sequence[Trait], campaign: Campaign) -> dict[str, str]:
    """What each trait is called: by what it holds, unless an owner gave it a title or two would sound alike."""
    fields = {trait.field: str(_TYPES.get(trait.type, "")) for trait in traits}
    counts, titles = Counter(fields.values()), {}
    for trait in traits:
        own, noun = campaign.title_of(trait.field), fields[trait.field]
        if trait.part:
            is_only = sum(other.part == trait.part for other in traits) == 1
            titles[trait.name] = str(_PARTS[trait.part]) if is_only else f"{_PARTS[trait.part]} ({own})"
        else:
            titles[trait.name] = noun if noun and counts[noun] == 1 and own == trait.field else own
    return titles


def _name(conditions: Conditions, titles: dict[str, str]) -> str:
    by_letters = defaultdict(list)
    for trait, letters in conditions.letters.items():
        if not _goes_without_saying(trait, conditions):
            by_letters[letters].append(titles.get(trait, trait))
    phrases = [
        phrase % {"fields": get_text_list(by_letters[letters], _("and"))}
        for letters, phrase in _PHRASES.items()
        if by_letters[letters]
    ]
    if conditions.lowest:
        phrases.append(_("score from %(score)s%%") % {"score": f"{100 * conditions.lowest / FULL:g}"})
    if conditions.highest < FULL:
        phrases.append(_("score below %(score)s%%") % {"score": f"{100 * (conditions.highest + 1) / FULL:g}"})
    return str(capfirst(", ".join(phrases))) or _("All doubtful pairs")


def _goes_without_saying(trait: str, conditions: Conditions) -> bool:
    """The same name has the same surname, and another surname makes another name."""
    letters, (field, _dot, part) = conditions.letters, trait.partition(".")
    if part:
        return part in ("given", "surname", "name", "number") and letters.get(field) == SAME == letters[trait]
    main = (letters.get(f"{field}.{one}") for one in ("given", "surname", "name", "number"))
    return letters[trait] == DIFFERENT and DIFFERENT in main
