"""Countries by their ISO 3166 codes and by their names."""

import gettext
from functools import cache

import polars as pl

from matching.normalise.text import fold, spellings

_LANGUAGES = "ar cs da de el es fi fr hu it ja ko nb_NO nl pl pt pt_BR ro ru sv tr uk zh_CN"


def country_codes(values: pl.Series) -> pl.Series:
    """The two-letter code of each country, or null for a value that names none or several."""
    distinct = values.unique().drop_nulls()
    names, codes = fold(distinct), spellings("countries")
    if not names.is_in(["", *codes]).all():
        codes = {name: code for name, code in country_names().items() if code} | codes
    found = names.replace_strict(codes, default=None, return_dtype=pl.String).str.to_uppercase()
    return values.replace_strict(distinct, found, default=None, return_dtype=pl.String)


@cache
def country_names() -> dict[str, str | None]:
    """The codes of ISO 3166, and the countries' names in the languages in which most records are kept, folded.

    Each has its country's code, or None if it is the name of several, as Korea is.
    """
    import pycountry

    listed = [dict(country) for country in pycountry.countries]
    kinds = ("name", "official_name", "common_name")
    names = [(one[kind], one["alpha_2"]) for one in listed for kind in kinds if kind in one]
    catalogues = (
        gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language], fallback=True)
        for language in _LANGUAGES.split()
    )
    translated = [(catalogue.gettext(name), code) for catalogue in catalogues for name, code in names]
    codes = [(one[kind], one["alpha_2"]) for one in listed for kind in ("alpha_2", "alpha_3", "numeric")]
    # Kosovo has a code in common use, and none in the standard.
    kosovo = [(name, "XK") for name in ("XK", "XKX", "Kosovo")]
    spelled = pl.DataFrame([*codes, *names, *translated, *kosovo], ["name", "code"], orient="row")
    spelled = pl.concat([spelled, spelled.with_columns(pl.col("name").str.replace(r"\s*[,(].*", ""))])
    only = pl.when(pl.col("code").n_unique() == 1).then(pl.col("code").first())
    return dict(spelled.with_columns(fold(spelled["name"])).group_by("name").agg(only).rows())
