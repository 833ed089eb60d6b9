"""Read when a schedule fires, from plain words or cron, and work out its times in a time zone."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from heapq import merge
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from matching.core import InputError

EXAMPLES = (
    "every day at 02:00",
    "every weekday at 06:30 and 18:00",
    "every Monday and Thursday at 7pm",
    "every month on the 1st at 03:00",
    "every month on the last day at 23:00",
    "every hour",
    "every 15 minutes",
)
_WEEK = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")
_DAYS = {
    **dict.fromkeys(("day", "night", "morning", "evening", "daily", "nightly"), "*"),
    "weekday": "1-5",
    "weekend": "0,6",
    **{spelling: str(number) for number, name in enumerate(_WEEK) for spelling in (name, name[:3])},
}
_LIST = re.compile(r" ?, ?(?:and )?| and ")
_INTERVAL = re.compile(r"every (?:([0-9]{1,4}) )?(minute|hour)s?")
_MONTHLY = re.compile(r"(?:every month|monthly) on (.+)|(?:on )?(.+) of (?:every|each|the) month")
_CLOCK = re.compile(r"([0-9]{1,2})(?:[:.]([0-5][0-9]))? ?(am|pm)?")


def crons_of(when: str) -> list[str]:
    """The cron expressions that together say the same as the text."""
    words = " ".join(when.lower().split())
    crons = [words] if is_cron(words) else _from_words("every hour" if words == "hourly" else words)
    for cron in crons:
        try:
            next(CronSim(cron, datetime.now(UTC)))
        except (CronSimError, StopIteration) as error:
            raise InputError(f"That cron expression cannot be used: {str(error) or 'it never comes'}.") from None
    return crons


def is_cron(when: str) -> bool:
    return len(when.split()) == 5 and when.lstrip()[0] in "*0123456789" and when.isascii()


def in_words(when: str) -> str:
    return CronSim(when, datetime.now(UTC)).explain() if is_cron(when) else when[0].upper() + when[1:]


def times_after(when: str, zone: ZoneInfo, moment: datetime) -> Iterator[datetime]:
    """The times after a moment, in UTC.

    A time of day that the clocks skip comes when they jump, and one that they repeat comes only the first time.
    """
    last = moment.astimezone(UTC)
    # In UTC, because Python compares two times of one zone by the wall clock.
    each = ((time.astimezone(UTC) for time in CronSim(cron, moment.astimezone(zone))) for cron in crons_of(when))
    for time in merge(*each):
        if time > last:
            yield (last := time)


def _from_words(words: str) -> list[str]:
    if interval := _INTERVAL.fullmatch(words):
        return [_every(int(interval[1] or 1), interval[2])]
    days, _, clocks = words.partition(" at ")
    dates = _dates(days)
    if not clocks:
        raise InputError(f"Say at what time, as in “{days} at 02:00”.")
    hours = defaultdict(set)
    for hour, minute in map(_clock, _LIST.split(clocks)):
        hours[minute].add(hour)
    return [f"{minute} {','.join(map(str, sorted(some)))} {dates}" for minute, some in sorted(hours.items())]


def _every(count: int, unit: str) -> str:
    whole = 60 if unit == "minute" else 24
    if count == 0 or whole % count:
        allowed = ", ".join(str(n) for n in range(1, whole + 1) if whole % n == 0)
        raise InputError(f"The {unit}s must divide {'an hour' if unit == 'minute' else 'a day'} evenly: {allowed}.")
    if unit == "minute":
        return f"{'0' if count == whole else f'*/{count}'} * * * *"
    # Named hours are kept across a change of clocks, where a star would lose or repeat one.
    return f"0 {'*' if count == 1 else ','.join(map(str, range(0, whole, count)))} * * *"


def _dates(days: str) -> str:
    """Cron's last three fields."""
    if monthly := _MONTHLY.fullmatch(days):
        return f"{','.join(map(_day_of_month, _LIST.split(monthly[1] or monthly[2])))} * *"
    names = _LIST.split(re.sub(r"^(every|each|on) ", "", days))
    found = [_DAYS.get(name) or _DAYS.get(name.removesuffix("s"), "") for name in names]
    if not all(found) or ("*" in found and len(found) > 1):
        raise InputError(
            f"Write it like “{EXAMPLES[0]}”, “{EXAMPLES[2]}” or “{EXAMPLES[-1]}”, or as cron's five fields."
        )
    return f"* * {','.join(found)}"


def _day_of_month(text: str) -> str:
    found = re.fullmatch(r"(?:the |day )?(last|first|[0-9]{1,2})(?:st|nd|rd|th)?(?: day)?", text)
    day = {"last": "L", "first": "1"}.get(found[1], found[1]) if found else "0"
    if day != "L" and not 1 <= int(day) <= 28:
        raise InputError("Name a day that every month has: from “the 1st” to “the 28th”, or “the last day”.")
    return day


def _clock(text: str) -> tuple[int, int]:
    if found := _CLOCK.fullmatch({"noon": "12:00", "midnight": "0:00"}.get(text, text)):
        hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
        if half and 1 <= hour <= 12:
            return hour % 12 + 12 * (half == "pm"), minute
        if not half and hour < 24:
            return hour, minute
    raise InputError(f"“{text}” is no time of day. Write it like 02:00, 18:30 or 7pm.")
