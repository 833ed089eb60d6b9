import polars as pl

from matching.normalise.contacts import email, phone


def assert_read(clean, expected):
    parts = clean(pl.Series(list(expected)))
    assert dict(zip(expected, parts["all"], strict=True)) == expected
    assert parts[""].to_list() == [listed.split(" ")[0] for listed in expected.values()]


def test_a_cell_may_hold_several_phone_numbers():
    between = ["; ", ", ", " / ", "/", " or ", " | ", "\n", " ", " x12, ", " (home) mobile: ", "; n/a; "]
    assert_read(phone, {f"0161 496 0120{mark}07700 900123": "1614960120 7700900123" for mark in between})
    assert_read(phone, {"030/1234567, 030/7654321; +49 171 5550123": "301234567 307654321 1715550123", "12": "12"})


def test_a_run_of_zeros_does_not_hide_the_number_after_it():
    assert_read(phone, {"0000000000; 0161 496 0120": "1614960120", "0000000000; 0000000000": ""})


def test_one_phone_number_is_not_cut_in_two():
    written = ["+49 (0)6221/1234567", "06221 / 123 45 67", "06221; 1234567", "06221 1234567; +49 6221 1234567"]
    assert_read(phone, dict.fromkeys([*written, "0049 (0) 62 21 - 12 34 56 7 ext. 1234"], "2211234567"))


def test_the_country_is_that_of_the_first_number():
    assert phone(pl.Series(["+44 161 496 0120; +33 1 99 00 12 34"]))["country"].to_list() == ["44"]


def test_a_cell_may_hold_several_addresses():
    both = "ann@a.example roe@b.example"
    several = {f"Ann@a.example{mark}roe@b.example": both for mark in ("; ", ",", " ", " / ", " or ")}
    named = {"Ann <ann@a.example>, Roe <roe@b.example>": both, "none; ann@a.example;": "ann@a.example"}
    assert_read(email, several | named | {"ann @ a.example": "ann@a.example", "ask Ann": "askann"})
