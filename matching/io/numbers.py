"""Read text as exact decimals, with either decimal mark."""

import polars as pl

DECIMAL = pl.Decimal(38, 10)
_UNITS = r"(?i)[\p{Sc}%\s'’]|^(?:usd|eur|gbp|chf|cad|aud|jpy|inr)|(?:usd|eur|gbp|chf|cad|aud|jpy|inr)$"
# The full-width forms of East Asian keyboards, and the minus sign.
_PLAIN = {chr(ord(character) + 0xFEE0): character for character in "0123456789.,+-"} | {"−": "-"}


def number_readings(values: pl.Series) -> dict[str, pl.Series]:
    """Read each value with a decimal point and with a decimal comma, giving null where it cannot be meant so."""
    text = values.str.replace_all(_UNITS, "").str.replace_many(_PLAIN).str.strip_prefix("+")
    text = text.str.replace(r"^\((.+)\)$", "-$1").str.replace(r"^([^-]+)-$", "-$1")
    return {"point": _read(text, ".", ","), "comma": _read(text, ",", ".")}


def _read(text: pl.Series, mark: str, thousands: str) -> pl.Series:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}]\d{{2,3}})*[{thousands}]\d{{3}}"
    valid = text.str.extract(rf"^(-?(?:(?:{grouped}|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d\d?)?)$")
    plain = valid.str.replace_all(thousands, "", literal=True).str.replace(mark, ".", literal=True)
    return plain.cast(DECIMAL, strict=False)
