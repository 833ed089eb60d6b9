import numpy as np
import polars as pl
import pytest

import matching
from tests.matching.learning.invented import answer, companies

FIRMS = companies(200, typos=0.3, blanks=0.25)
WHOLE = FIRMS.filter(pl.all_horizontal(pl.all() != "")).head(1)
HELD = WHOLE.with_columns(id=pl.lit("held"), vat_number=pl.lit("GB950372841"), entity=pl.lit("another"))
TRUTH = pl.concat([FIRMS, HELD])


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """pairs.csv before and after twenty answers."""
    first = matching.match(TRUTH.drop("entity"), id_column="id", ask=20)
    second = matching.match(TRUTH.drop("entity"), id_column="id", labels=answer(TRUTH, first.questions))
    folder, found = tmp_path_factory.mktemp("pairs"), {}
    for name, result in (("untaught", first), ("taught", second)):
        result.write(folder)
        found[name] = pl.read_csv(folder / "pairs.csv", infer_schema_length=None).filter(rule="learned")
    return found


@pytest.mark.parametrize("state", ["untaught", "taught"])
def test_the_parts_of_a_score_add_up_to_its_log_odds(written, state):
    pairs = written[state]
    log_odds = pairs.select(pl.selectors.starts_with("part.")).sum_horizontal().to_numpy()
    assert pairs["score"].min() < 0.9 < pairs["score"].max()
    assert 1 / (1 + np.exp(-log_odds)) == pytest.approx(pairs["score"].to_numpy(), abs=3e-4)


def test_answers_have_a_part_of_their_own(written):
    assert (written["untaught"]["part..answers"] == 0).all()
    assert written["taught"]["part..answers"].abs().max() > 0.1


def test_a_held_pair_blames_the_field_that_held_it(written):
    pair = written["untaught"].filter(left_key=WHOLE["id"][0], right_key="held").row(0, named=True)
    assert (pair["band"], pair["held"]) == ("review", "a difference or too little evidence")
    assert pair["part.vat_number"] < 0 < pair["part.company"]
