"""Check digits, by python-stdnum. A check takes some 20 microseconds, so only samples and single pairs are checked."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from importlib import import_module

VAT_SHAPES = {
    "at": r"u\d{8}",
    "be": r"[01]?\d{9}",
    "bg": r"\d{9,10}",
    "ch": r"\d{9}",
    "cy": r"\d{8}[a-z]",
    "cz": r"\d{8,10}",
    "de": r"\d{9}",
    "dk": r"\d{8}",
    "ee": r"\d{9}",
    "es": r"[a-z]\d{7}[a-z\d]|\d{8}[a-z]",
    "fi": r"\d{8}",
    "fr": r"[a-z\d]{2}\d{9}",
    "gb": r"\d{9}|\d{12}",
    "gr": r"\d{9}",
    "hr": r"\d{11}",
    "hu": r"\d{8}",
    "ie": r"\d[a-z\d]\d{5}[a-z]{1,2}",
    "it": r"\d{11}",
    "lt": r"\d{9}|\d{12}",
    "lu": r"\d{8}",
    "lv": r"\d{11}",
    "mt": r"\d{8}",
    "nl": r"\d{9}b\d\d",
    "no": r"\d{9}",
    "pl": r"\d{10}",
    "pt": r"\d{9}",
    "ro": r"\d{6,10}",
    "rs": r"\d{9}",
    "ru": r"\d{10}|\d{12}",
    "se": r"\d{10}01",
    "si": r"\d{8}",
    "sk": r"\d{10}",
    "tr": r"\d{10}",
}
"""What follows each country's prefix in a VAT number."""
NATIONAL_SCHEMES = (
    *("ar.cuit", "at.vnr", "au.abn", "au.acn", "au.tfn", "be.nn", "br.cnpj", "br.cpf", "ca.bn", "ca.sin", "ch.ssn"),
    *("cl.rut", "cn.ric", "cn.uscc", "co.nit", "de.idnr", "ee.ik", "fi.hetu", "fr.nir", "fr.siren", "fr.siret"),
    *("gb.nhs", "ie.pps", "in.aadhaar", "it.codicefiscale", "jp.cn", "lei", "mx.curp", "nl.bsn", "no.fodselsnummer"),
    *("pe.ruc", "pl.pesel", "pl.regon", "ro.cnp", "ru.ogrn", "se.orgnr", "se.personnummer", "tr.tckimlik", "za.idnr"),
)
"""The modules of python-stdnum for numbers of people and companies that have a check digit."""
_TRIED_FIRST, _MOST_ZEROS_LOST, _MAJORITY = 12, 3, 0.6


class CheckDigits:
    """The check digits of one column. They mean nothing where most of its values fail them."""

    def __init__(self, type_name: str, codes: Sequence[str], countries: Sequence[str | None]) -> None:
        """Take a sample of the column's normalised values, each with the country that it states, if any."""
        if type_name == "iban":
            self._schemes = {"iban"}
        else:
            unmarked = [code for code, country in zip(codes, countries, strict=True) if not country]
            best = best_scheme([*vat_schemes(), *NATIONAL_SCHEMES], unmarked, _MAJORITY)
            self._schemes = {f"{country}.vat" for country in countries if country} | ({best} if best else set())
        self._count = sum(map(self._pass, zip(codes), countries)) > _MAJORITY * len(codes)

    def vouch_for(self, one: str, other: str, country: str | None) -> bool:
        """Whether both codes are real ones, so that neither is a slip for the other."""
        return self._count and self._pass((one, other), country)

    def _pass(self, codes: Sequence[str], country: str | None) -> bool:
        schemes = [f"{country}.vat"] if country else self._schemes
        return any(all(passes(scheme, code) for code in codes) for scheme in schemes)


def vat_schemes() -> list[str]:
    return [f"{country}.vat" for country in VAT_SHAPES]


@lru_cache(maxsize=10_000)
def passes(scheme: str, code: str) -> bool:
    """Whether a code is valid, as it is or with the leading zeros that it may have lost."""
    is_valid = _validator(scheme)
    return any(is_valid("0" * zeros + code.upper()) for zeros in range(_MOST_ZEROS_LOST + 1))


def best_scheme(schemes: Iterable[str], codes: Sequence[str], least_share: float) -> str | None:
    """The scheme that most of the codes pass, if enough do."""

    def share(scheme: str, some: Sequence[str]) -> float:
        return sum(passes(scheme, code) for code in some) / max(len(some), 1)

    shares = {one: share(one, codes) for one in schemes if share(one, codes[:_TRIED_FIRST]) >= least_share / 2}
    return max((one for one in shares if shares[one] >= least_share), key=shares.__getitem__, default=None)


@cache
def _validator(scheme: str) -> Callable[[str], bool]:
    from stdnum import iban, util

    if scheme == "iban":
        # A country's own check of the account number inside would only repeat the IBAN's.
        return lambda code: iban.is_valid(code, check_country=False)
    country, _, name = scheme.partition(".")
    module = util.get_cc_module(country, name) if name else import_module(f"stdnum.{scheme}")
    written = {"ch.vat": "CHE{}MWST", "no.vat": "{}MVA"}.get(scheme, "{}")
    return lambda code: bool(module and module.is_valid(written.format(code)))
