"""Normalise a latitude and a longitude."""

import polars as pl

from matching.normalise.text import Parts, substitute
from matching.normalise.vocabulary import Vocabulary

_DECIMAL_COMMAS = r"^([^\d.,]*\d+),(\d+(?:[^\d.,]+|,\s*[-+]?)\d+),(\d+[^\d.,]*)$"
_NUMBER = r"\d+(?:\.\d+)?"
_DECIMALS = 6


def _angle(name: str, sides: str) -> str:
    """A pattern for degrees, perhaps with minutes and seconds, and with a sign or a point of the compass."""
    return (
        rf"(?:(?<{name}_before>[{sides}])\s*)?(?<{name}_sign>[-+])?(?<{name}>{_NUMBER})"
        rf"(?:\s*[°º](?:\s*(?<{name}_minutes>{_NUMBER})\s*['′’](?:\s*(?<{name}_seconds>{_NUMBER})\s*(?:[\"″”]|''))?)?)?"
        rf"(?:\s*(?<{name}_after>[{sides}]))?"
    )


_PLACE = rf"^[\s(\[]*{_angle('lat', 'ns')}[\s;,/|]+{_angle('lon', 'ew')}[\s)\]]*$"


def coordinates(values: pl.Series, vocabulary: Vocabulary) -> Parts:
    """Degrees of latitude and longitude with a space between. What is no place on Earth is blank, and so is 0, 0."""
    text = vocabulary.whole(values).str.to_lowercase().str.replace_all("−", "-", literal=True)
    # One number with a decimal comma is half a place.
    text = substitute(text, r"^\s*-?\d+,\d+\s*$", "")
    # Well-known text has the longitude first.
    text = substitute(text, r"^\s*point\s*\(\s*(\S+)\s+([^\s)]+)\s*\)\s*$", "$2 $1")
    text = substitute(text, _DECIMAL_COMMAS, "$1.$2.$3")
    text = substitute(substitute(text, r"(\d),(\d+[^;]*;)", "$1.$2"), r"(;[^,]*\d),(\d)", "$1.$2")
    latitude, longitude = _degrees("lat"), _degrees("lon")
    is_place = (latitude.abs() <= 90) & (longitude.abs() <= 180) & ((latitude != 0) | (longitude != 0))
    place = pl.when(is_place).then(pl.concat_str(latitude, longitude, separator=" "))
    return {"": text.str.extract_groups(_PLACE).struct.unnest().select(place).to_series()}


def _degrees(name: str) -> pl.Expr:
    degrees, minutes, seconds = (
        pl.col(name + part).cast(pl.Float64, strict=False) for part in ("", "_minutes", "_seconds")
    )
    size = (degrees + minutes.fill_null(0) / 60 + seconds.fill_null(0) / 3600).round(_DECIMALS)
    is_negative = pl.any_horizontal(pl.col(f"{name}_sign", f"{name}_before", f"{name}_after").is_in(["-", "s", "w"]))
    return pl.when(is_negative & (size != 0)).then(-size).otherwise(size)
