"""Normalise dates and times. What cannot be read is kept as folded text, so that it can still be compared fuzzily."""

import polars as pl

from matching.io import Formats
from matching.normalise.text import Parts, fold, fold_letters

_MONTHS = {
    "01": "jan ene gen",
    "02": "feb fev",
    "03": "mar mrz maa",
    "04": "apr avr abr",
    "05": "may mai mei mag",
    "06": "jun juin giu",
    "07": "jul juil lug",
    "08": "aug aou ago",
    "09": "sep set",
    "10": "oct okt ott out",
    "11": "nov",
    "12": "dec dez dic",
}
_MONTH_NUMBERS = {name: number for number, names in _MONTHS.items() for name in names.split()}
_MONTH = rf"(?<m>{'|'.join(_MONTH_NUMBERS)})[a-z]*"
_YEAR, _DAY, _END = r"(?<y>\d{4}|\d{2})", r"(?<d>\d{1,2})(?:st|nd|rd|th)?", r"\.?(?:[ t,]|$)"
_WEEKDAY = r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\W+"
_PLAIN_DATES = [
    rf"^(?<y>\d{{4}})[-/. ](?<m>\d{{1,2}})[-/. ](?<d>\d{{1,2}}){_END}",
    rf"^(?<y>[12]\d{{3}})(?<m>\d\d)(?<d>\d\d){_END}",
    rf"^{_DAY}\W*(?:of |de )?{_MONTH}\W*(?:de )?{_YEAR}{_END}",
    rf"^{_MONTH}\W*{_DAY}\W+{_YEAR}{_END}",
    rf"^(?<y>\d{{4}})\W*{_MONTH}\W*{_DAY}{_END}",
]
_DAY_FIRST = rf"^(?<d>\d{{1,2}})[-/.] ?(?<m>\d{{1,2}})[-/.] ?{_YEAR}{_END}"
_MONTH_FIRST = rf"^(?<m>\d{{1,2}})[-/.] ?(?<d>\d{{1,2}})[-/.] ?{_YEAR}{_END}"
_TIME = (
    r"(?:^|[ t])(?<h>\d{1,2}):(?<m>\d\d)(?::(?<s>\d\d)(?:[.,]\d+)?)? ?(?:(?<half>[ap])\.?m\.?)?"
    r" ?(?:z|utc|gmt)?(?:(?<sign>[+-])(?<zone_h>\d\d):?(?<zone_m>\d\d)?)?$"
)
LAST_YEAR_OF_TWO_DIGITS = 2039
_SERIAL = r"^\s*([1-9]\d{4}(?:[.,]\d+)?)\s*$"
"""Matches a spreadsheet's day number of five digits. Fewer could be a year, and more a date without separators."""
_FIRST_SERIAL_OF_2100 = 73_051


def date(values: pl.Series, formats: Formats) -> Parts:
    day = read_dates(values, formats.date_order).fill_null(read_serials(values).dt.date())
    return {"": day.dt.to_string("%Y-%m-%d").fill_null(fold(values)), "year": _year(day, values)}


def time(values: pl.Series, formats: Formats) -> Parts:
    moment = pl.select(pl.datetime(2000, 1, 1) + pl.lit(_time_of_day(values))).to_series()
    return {"": moment.dt.to_string("%H:%M:%S").fill_null(fold(values))}


def date_time(values: pl.Series, formats: Formats) -> Parts:
    moment = read_moments(values, formats.date_order)
    text = moment.dt.to_string("%Y-%m-%d %H:%M:%S").fill_null(fold(values))
    return {"": text, "date": moment.dt.to_string("%Y-%m-%d"), "year": _year(moment, values)}


def read_moments(values: pl.Series, order: str | None) -> pl.Series:
    """Dates with their time of day, in UTC where they state a zone. A date alone is midnight."""
    clock = _time_of_day(values).zip_with(values.str.contains(":"), pl.Series([0], dtype=pl.Duration("us")))
    return (read_dates(values, order).cast(pl.Datetime("us")) + clock).fill_null(read_serials(values))


def read_serials(values: pl.Series) -> pl.Series:
    """Read a spreadsheet's day numbers from 1927 to 2099, such as 43924.5 for noon on 3 April 2020.

    Many postcodes read as day numbers too, so success does not show that a column holds dates.
    """
    days = pl.lit(values.str.extract(_SERIAL).str.replace(",", ".").cast(pl.Float64, strict=False))
    moment = pl.datetime(1899, 12, 30) + pl.duration(seconds=(days * 86_400).round().cast(pl.Int64))
    return pl.select(pl.when(days < _FIRST_SERIAL_OF_2100).then(moment)).to_series()


def read_dates(values: pl.Series, order: str | None) -> pl.Series:
    """Parse dates, giving null for what is not one.

    `order` says whether the day or the month comes first. A date that is valid in only one order is read that way.
    """
    text = _tidy(values)
    numeric = [_MONTH_FIRST, _DAY_FIRST] if order == "mdy" else [_DAY_FIRST, _MONTH_FIRST]
    dates = _read(text, _PLAIN_DATES[0])
    for pattern in _PLAIN_DATES[1:] + numeric:
        if len(rest := dates.is_null().arg_true()):
            dates = dates.scatter(rest, _read(text.gather(rest), pattern))
    return dates


def date_readings(values: pl.Series) -> dict[str, pl.Series]:
    """What each value means with the day first and with the month first, or null where it cannot be meant so."""
    text = _tidy(values)
    return {"dmy": _read(text, _DAY_FIRST), "mdy": _read(text, _MONTH_FIRST)}


def _tidy(values: pl.Series) -> pl.Series:
    return fold_letters(values).str.strip_chars().str.replace(_WEEKDAY, "")


def _read(text: pl.Series, pattern: str) -> pl.Series:
    found = text.str.extract_groups(pattern).struct.unnest()
    year = pl.col("y").cast(pl.Int32, strict=False)
    century = pl.when(year <= LAST_YEAR_OF_TWO_DIGITS % 100).then(2000).otherwise(1900)
    year = pl.when(pl.col("y").str.len_chars() == 2).then(year + century).otherwise(year)
    spelled = pl.concat_str(year, pl.col("m").replace(_MONTH_NUMBERS), "d", separator="-")
    return found.select(spelled.str.to_date("%Y-%m-%d", strict=False)).to_series()


def _time_of_day(values: pl.Series) -> pl.Series:
    found = _tidy(values).str.extract_groups(_TIME).struct.unnest()
    found = found.with_columns(pl.exclude("half", "sign").cast(pl.Int64, strict=False))
    hour, minute, second = pl.col("h"), pl.col("m"), pl.col("s").fill_null(0)
    on_the_clock = pl.when(pl.col("half").is_null()).then(hour).otherwise(hour % 12 + 12 * (pl.col("half") == "p"))
    zone = (pl.col("zone_h") * 60 + pl.col("zone_m").fill_null(0)) * pl.when(pl.col("sign") == "-").then(-1).otherwise(
        1
    )
    since_midnight = pl.duration(hours=on_the_clock, minutes=minute - zone.fill_null(0), seconds=second)
    return found.select(pl.when((hour < 24) & (minute < 60) & (second < 60)).then(since_midnight)).to_series()


def _year(read: pl.Series, values: pl.Series) -> pl.Series:
    return read.dt.year().cast(pl.String).fill_null(values.str.extract(r"\b([12]\d{3})\b"))
