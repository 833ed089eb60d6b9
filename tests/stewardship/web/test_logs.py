import errno
import json
import logging

import polars as pl
import pytest

from matching.core.errors import InputError
from stewardship.web.logs import DiscreetFormatter, JsonFormatter

VALUE = "Norcross Ltd"


def line(message, *arguments, error=None):
    told = error and (type(error), error, error.__traceback__)
    return DiscreetFormatter().format(logging.LogRecord("any", logging.ERROR, "", 0, message, arguments, told))


def read_as_a_number():
    try:
        pl.Series([VALUE]).cast(pl.Int64)
    except pl.exceptions.PolarsError as error:
        assert VALUE in str(error)
        raise InputError(f"{VALUE} is no number.") from error


def test_a_traceback_has_the_types_and_frames_of_an_exception_and_its_cause_but_no_message():
    with pytest.raises(InputError) as raised:
        read_as_a_number()
    logged = line("Step %s failed: %r", 7, raised.value, error=raised.value)
    assert VALUE not in logged
    assert "Step 7 failed" in logged and "in read_as_a_number" in logged
    assert "polars.exceptions.InvalidOperationError\nThat led to:" in logged
    assert logged.endswith("\nmatching.core.errors.InputError")


def test_a_fault_of_the_system_keeps_its_reason():
    assert line("%s", OSError(errno.ENOSPC, "No space left", VALUE)).endswith("OSError: No space left")


def test_an_address_loses_its_query():
    assert line("Refused (%s)", "https://example.com/entities/?q=Norcross failed").endswith("/entities/?... failed)")


def test_json_is_one_line_that_is_just_as_discreet():
    with pytest.raises(ValueError) as raised:
        int(VALUE)
    told = (raised.type, raised.value, raised.tb)
    record = logging.LogRecord("any", logging.ERROR, "", 0, "Two\nlines: %s", (f"/?q={VALUE[:8]}",), told)
    record.created = 86_400.5
    written = JsonFormatter().format(record)
    assert "\n" not in written and VALUE[:8] not in written
    entry = json.loads(written)
    assert (entry["time"], entry["message"]) == ("1970-01-02T00:00:00.500+00:00", "Two\nlines: /?...")
    assert entry["exception"] == "ValueError" and "int(VALUE)" in entry["traceback"]
