"""Comparisons of numbers, dates, times and strings of digits.

Normalised dates, times and numbers become points on a line. A value that could not be read is null.
"""

import numpy as np
import polars as pl
from rapidfuzz.distance import Hamming

from matching.compare.similarity import MAX_FUZZY_CHARACTERS, Similarity, rapidfuzz_measure
from matching.core import Floats, Ints, expand_counts
from matching.io import DECIMAL
from matching.normalise import Column

SHORTEST_LOCAL_NUMBER = 6
_EARTH_RADIUS = 6_371_009


def days(values: pl.Series) -> pl.Series:
    return values.str.extract(r"^(\d{4}-\d\d-\d\d)").str.to_date("%Y-%m-%d", strict=False).cast(pl.Int64)


def seconds_of_day(values: pl.Series) -> pl.Series:
    clock = values.str.extract(r"(\d\d:\d\d:\d\d)$").str.to_time("%H:%M:%S", strict=False)
    return clock.cast(pl.Int64) // 1_000_000_000


def seconds(values: pl.Series) -> pl.Series:
    return days(values) * 86_400 + seconds_of_day(values).fill_null(0)


def amounts(values: pl.Series) -> pl.Series:
    return values.cast(DECIMAL, strict=False)


def gaps(points: pl.Series) -> Similarity:
    """The distance between points, infinite where one is null.

    It subtracts exactly and only then rounds, so that 10.1 and 10.01 are 0.09 apart and no more.
    """

    def measure(left: Ints, right: Ints) -> Floats:
        return (points.gather(left) - points.gather(right)).abs().cast(pl.Float64).fill_null(np.inf).to_numpy()

    return measure


def metres_north(places: pl.Series) -> pl.Series:
    """How far normalised coordinates are from the equator."""
    return places.str.split_exact(" ", 1).struct[0].cast(pl.Float64) * float(np.radians(_EARTH_RADIUS))


def metres_apart(places: pl.Series) -> Similarity:
    """The distance over the Earth's surface between normalised coordinates, by the haversine formula, rounded up."""
    degrees = places.str.split_exact(" ", 1).struct.unnest().cast(pl.Float64)
    latitude, longitude = (np.radians(part.to_numpy()) for part in degrees)

    def measure(left: Ints, right: Ints) -> Floats:
        north, east = (np.sin((angle[left] - angle[right]) / 2) ** 2 for angle in (latitude, longitude))
        haversine = north + np.cos(latitude[left]) * np.cos(latitude[right]) * east
        return np.asarray(np.ceil(2 * _EARTH_RADIUS * np.arcsin(np.sqrt(haversine.clip(0, 1)))))

    return measure


def phone(values: pl.Series) -> Similarity:
    """1 where two numbers end alike and their countries do not differ. Values are `calling code:national number`."""
    parts = values.str.split_exact(":", 1).struct.unnest().select(pl.all().replace("", "0"))
    country, number = (part.cast(pl.Int64).to_numpy() for part in parts)
    length = parts.to_series(1).str.len_bytes().cast(pl.Int64).to_numpy()

    def measure(left: Ints, right: Ints) -> Floats:
        shorter = np.minimum(length[left], length[right])
        same_ending = (number[left] - number[right]) % 10**shorter == 0
        long_enough = (shorter >= SHORTEST_LOCAL_NUMBER) | (length[left] == length[right])
        same_country = (country[left] == country[right]) | (country[left] == 0) | (country[right] == 0)
        return np.asarray(same_ending & long_enough & same_country, dtype=np.float64)

    return measure


def sorted_characters(values: pl.Series) -> pl.Series:
    return values.str.split("").list.sort().list.join("")


def transpositions(values: pl.Series) -> Similarity:
    """The number of swaps of neighbours, none overlapping; infinite for any other difference."""
    values = values.str.replace_all(" ", "", literal=True).str.head(MAX_FUZZY_CHARACTERS)
    anagram = Column.of(sorted_characters(values)).codes
    differing = rapidfuzz_measure(values, Hamming.distance)
    sizes = values.str.len_chars().cast(pl.Int64).to_numpy()
    starts = np.cumsum(sizes) - sizes
    points = np.frombuffer(values.str.join("").item().encode("utf-32-le"), dtype=np.uint32)

    def swaps(left: Ints, right: Ints) -> Floats:
        pair, offset = expand_counts(sizes[left])
        one, other = points[starts[left][pair] + offset], points[starts[right][pair] + offset]
        at = np.flatnonzero(one != other)
        first, second = at[0::2], at[1::2]
        swapped = (second == first + 1) & (one[first] == other[second]) & (one[second] == other[first])
        return np.bincount(pair[first], np.where(swapped, 1, np.inf), minlength=len(left)).astype(np.float64)

    def measure(left: Ints, right: Ints) -> Floats:
        distance = np.full(len(left), np.inf)
        possible = np.flatnonzero(anagram[left] == anagram[right])
        # Swaps change an even number of places, which lets `swaps` take the differences two at a time.
        possible = possible[differing(left[possible], right[possible]) % 2 == 0]
        distance[possible] = swaps(left[possible], right[possible])
        return distance

    return measure
