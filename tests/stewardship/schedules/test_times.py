from datetime import UTC, datetime
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from matching.core import InputError
from stewardship.schedules.times import EXAMPLES, crons_of, in_words, times_after


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def coming(when, after, count, zone="UTC"):
    return [f"{time:%m-%d %H:%M}" for time in islice(times_after(when, ZoneInfo(zone), utc(after)), count)]


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("every day at 02:00", ["01-31 02:00", "02-01 02:00", "02-02 02:00"]),
        ("  Nightly AT 12am", ["01-31 00:00", "02-01 00:00", "02-02 00:00"]),
        ("every day at noon", ["01-31 12:00", "02-01 12:00", "02-02 12:00"]),
        ("every weekday at 06:30 and 18:00", ["01-30 18:00", "02-02 06:30", "02-02 18:00"]),
        ("every Monday and Thursday at 7pm", ["02-02 19:00", "02-05 19:00", "02-09 19:00"]),
        ("on Sundays, tue, and wed at 1.15 am", ["02-01 01:15", "02-03 01:15", "02-04 01:15"]),
        ("every weekend at 9", ["01-31 09:00", "02-01 09:00", "02-07 09:00"]),
        ("every month on the 1st and 15th at 03:00", ["02-01 03:00", "02-15 03:00", "03-01 03:00"]),
        ("on the last day of every month at 23:00", ["01-31 23:00", "02-28 23:00", "03-31 23:00"]),
        ("hourly", ["01-30 13:00", "01-30 14:00", "01-30 15:00"]),
        ("every 6 hours", ["01-30 18:00", "01-31 00:00", "01-31 06:00"]),
        ("every 15 minutes", ["01-30 12:15", "01-30 12:30", "01-30 12:45"]),
        ("30 4 * * sat", ["01-31 04:30", "02-07 04:30", "02-14 04:30"]),
    ],
)
def test_the_times_after_noon_on_friday_30_january(when, expected):
    assert coming(when, "2026-01-30 12:00", 3) == expected


def test_every_example_is_read_and_cron_is_put_into_words():
    assert all(crons_of(example) for example in EXAMPLES)
    assert in_words("30 4 * * *") == "At 04:30 every day"


@pytest.mark.parametrize(
    ("when", "fault"),
    [
        ("", "Write it like"),
        ("sometimes at 3", "Write it like"),
        ("every day", "at what time"),
        ("every day at 25:00", "no time of day"),
        ("every day at 13pm", "no time of day"),
        ("every 7 hours", "divide a day"),
        ("every 0 minutes", "divide an hour"),
        ("every month on the 31st at 2:00", "every month has"),
        ("61 * * * *", "Bad minute"),
        ("0 0 30 2 *", "cannot be used"),
        ("* * * * * *", "Write it like"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_reason(when, fault):
    with pytest.raises(InputError, match=fault):
        crons_of(when)


# Berlin's clocks go from 02:00 to 03:00 at 01:00 UTC on 29 March 2026, and back at 01:00 UTC on 25 October.
@pytest.mark.parametrize(
    ("when", "after", "expected"),
    [
        ("every day at 02:30", "2026-03-28 00:00", ["03-28 01:30", "03-29 01:00", "03-30 00:30"]),
        ("every day at 02:15 and 02:30", "2026-03-29 00:00", ["03-29 01:00", "03-30 00:15", "03-30 00:30"]),
        ("every day at 02:30", "2026-10-24 00:00", ["10-24 00:30", "10-25 00:30", "10-26 01:30"]),
        ("every day at 02:30", "2026-10-25 00:30", ["10-26 01:30", "10-27 01:30", "10-28 01:30"]),
        ("every day at 02:30", "2026-10-25 01:10", ["10-26 01:30", "10-27 01:30", "10-28 01:30"]),
        ("every hour", "2026-10-24 23:30", ["10-25 00:00", "10-25 01:00", "10-25 02:00"]),
        ("every hour", "2026-03-28 23:30", ["03-29 00:00", "03-29 01:00", "03-29 02:00"]),
        ("every 2 hours", "2026-10-24 23:30", ["10-25 00:00", "10-25 03:00", "10-25 05:00"]),
    ],
)
def test_no_time_is_lost_or_repeated_when_the_clocks_change(when, after, expected):
    assert coming(when, after, 3, "Europe/Berlin") == expected
