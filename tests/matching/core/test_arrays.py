import polars as pl

from matching.core.arrays import first_equal


def test_values_whose_hashes_clash_are_still_told_apart(monkeypatch):
    monkeypatch.setattr(pl.Series, "hash", lambda values, seed: pl.zeros(len(values), pl.UInt64, eager=True))
    assert first_equal(pl.Series(list("abacbc"))).tolist() == [0, 1, 0, 3, 1, 3]
