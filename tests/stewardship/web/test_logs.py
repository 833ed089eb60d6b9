import errno
import logging

import polars as pl
import pytest

from matching.core.errors import InputError
from stewardship.web.logs import DiscreetFormatter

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
