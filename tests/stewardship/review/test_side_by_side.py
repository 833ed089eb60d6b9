import random

import pytest

from stewardship.review.side_by_side import mark_differences


def marked(left, right):
    return ["".join(f"[{s.text}]" if s.differs else s.text for s in side) for side in mark_differences(left, right)]


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("Norcros Holdings", "Norcros[s] Holdings"),
        ("Oakes [Timber]", "Oakes [Joinery]"),
        ("Müller & Söhne", "MULLER, SOHNE"),
        ("GB 417 2609 5[8]", "GB41726095[3]"),
        ("Harbour Foods", "Harbour Foods [Group]"),
        ("", "Anything"),
    ],
)
def test_only_real_differences_are_marked(left, right):
    plain = (text.replace("[", "").replace("]", "") for text in (left, right))
    assert marked(*plain) == [left, right]


def test_marking_never_changes_the_text():
    rng = random.Random(1)
    for _ in range(300):
        texts = ["".join(rng.choices("ab ßİé北<_.1\n", k=rng.randrange(12))) for _ in range(2)]
        assert ["".join(span.text for span in side) for side in mark_differences(*texts)] == texts
