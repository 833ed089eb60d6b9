import random
from decimal import Decimal
from math import exp

import pytest

from stewardship.review.score_parts import weighed


def shown(fields, figures):
    bars, total = weighed(fields, {"thin": False} | figures)
    labels = {name: bar.label for name, bar in [*bars.items(), *total.further]} | {"total": total.total}
    return {name: Decimal(label.replace("\N{MINUS SIGN}", "-")) for name, label in labels.items()}


def test_the_labels_add_up_exactly_to_the_log_odds_of_the_score():
    rng = random.Random(1)
    for _ in range(200):
        parts = {f"part.{name}": rng.uniform(-2, 2) for name in ("a", "b", "blank", ".start", ".others", ".answers")}
        log_odds = sum(parts.values())
        labels = shown(["a", "b"], parts | {"score": round(10_000 / (1 + exp(-log_odds)))})
        total = labels.pop("total")
        assert sum(labels.values()) == total
        assert (float(total), float(labels["a"])) == pytest.approx((log_odds, parts["part.a"]), abs=0.1)


def test_a_score_that_is_held_down_shows_by_how_much():
    figures = {"part.a": 9, "part..start": -4, "part..others": 0, "part..answers": 0, "score": 8_999, "thin": True}
    assert shown(["a"], figures) == {
        "a": 9,
        "Before any field is read": -4,
        "Too little is known": Decimal("-2.8"),
        "total": Decimal("2.2"),
    }


def test_a_score_of_the_first_release_adds_up_too():
    assert shown(["a"], {"part.a": 3, "score": 5_000}) == {"a": 3, "Everything else": -3, "total": 0}
