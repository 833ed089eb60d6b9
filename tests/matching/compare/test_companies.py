import numpy as np
import pytest

from matching.compare import ASPECTS, CONFLICT, EQUAL, PARTIAL, SLIP, UNLIKE, UNSTATED, VARIANT
from tests.matching.compare.graded import as_field, grades_of

NAMES = [
    ("Norcross Intl Ltd", "NORCROSS INTERNATIONAL LIMITED", EQUAL),
    ("Nor Cross Tools", "Norcross Tools", VARIANT),
    ("Vogel Verpac kungen GmbH", "Vogel Verpackungen", VARIANT),
    ("Lemoine Transports", "Transports Lemoine", VARIANT),
    ("Jäger & Söhne", "Jaeger Soehne", VARIANT),
    ("Tpts Lemoine", "Transports Lemoine", VARIANT),
    ("Norcross Eng. Supplies", "Norcross Engineering Supplies", VARIANT),
    ("Bearb.-Werk Vogel", "Vogel Bearbeitungswerk", VARIANT),
    ("Onrcross", "Norcross", SLIP),
    ("Bähr Möbel", "Moebel Baehr", VARIANT),
    ("NTS", "Norcross Tool Supplies", VARIANT),
    ("Alder Fund II", "Alder Fund 2", VARIANT),
    ("Ruiz y Soler", "Ruiz Soler", PARTIAL),
    ("Norcross Holding", "Norcross Holdings", VARIANT),
    ("Price Ltd t/a Quay Cafe", "Quay Cafe", VARIANT),
    ("Price Ltd t/a Quay Cafe", "Hale Ltd t/a Quay Cafe", PARTIAL),
    ("Norcross Precision Engin", "Norcross Precision Engineering Services Ltd", PARTIAL),
    ("Vogel Stahlhandel G", "Vogel Stahlhandel GmbH", PARTIAL),
    ("Norcross", "Norcross Tools", PARTIAL),
    ("J Price Plumbing", "Price Plumbing", PARTIAL),
    ("J Price Plumbing", "John Price Plumbing", PARTIAL),
    ("Vogel AG Niederlassung Ulm", "Vogel AG - Werk Nord", PARTIAL),
    ("Norcorss Tools", "Norcross Tools", SLIP),
    ("Norcross Holdnigs", "Norcross Holdings", SLIP),
    ("Norcross Servcies", "Norcross Services", SLIP),
    ("Norcross L0gistics", "Norcross Logistics", SLIP),
    ("Vogel Metal Bauten", "Vogel Metallbauten", SLIP),
    ("Alder Wind North", "Alder Wind South", CONFLICT),
    ("Alder Wind North", "Alder Wind Northeast", CONFLICT),
    ("Alder Wind East", "Alder Wind West", CONFLICT),
    ("Alder Fund A", "Alder Fund B", CONFLICT),
    ("Alder Fund A", "Alder Fund", CONFLICT),
    ("Alder Series E Fund", "Alder Series I Fund", CONFLICT),
    ("Fernandez Packaging", "Hernandez Packaging", CONFLICT),
    ("Alder Fund II", "Alder Fund III", CONFLICT),
    ("Alder Fund I", "Alder Fund II", CONFLICT),
    ("Alder Fund 1", "Alder Fund 12", CONFLICT),
    ("Alder Solar One", "Alder Solar Two", CONFLICT),
    ("Alder 2019 Trust", "Alder 2018 Trust", CONFLICT),
    ("Alder Phase 1 Block 2", "Alder Phase 2 Block 1", CONFLICT),
    ("Norcross", "Norcross Holdings", CONFLICT),
    ("Norcross", "Norcross Holdnigs", CONFLICT),
    ("Norcross Precision Eng. Ltd", "Norcross Precision Engineering Holdings Ltd", CONFLICT),
    ("Vogel Bau GmbH", "Vogel Bau Verwaltungs-GmbH", CONFLICT),
    ("Alder Life Assurance", "Alder General Assurance", CONFLICT),
    ("Norcross Roofing", "Norcross Dental", CONFLICT),
    ("Smith Plumbing Supplies", "Smithson Plumbing Supplies", CONFLICT),
    ("上海明光电子有限公司", "广州明光电子有限公司", CONFLICT),
    ("明光电子有限公司", "明光电子控股有限公司", CONFLICT),
    ("Norcross Roofing", "Tilney Foods", UNLIKE),
    ("Sun", "Sunrise", UNLIKE),
    ("A-B-C Company", "X-Y-Z Company", UNLIKE),
    ("上海明光电子", "上海永安食品", UNLIKE),
]


@pytest.mark.parametrize(("one", "other", "expected"), NAMES)
def test_names_are_graded_by_their_words(one, other, expected):
    assert grades_of("company_name", one, other)["words"] == expected


def test_pairs_graded_together_get_the_grades_that_they_get_alone():
    names = [name for one, other, _ in NAMES for name in (one, other)]
    left = np.arange(0, len(names), 2)
    words, _ = ASPECTS["company_name"].grader(as_field("company_name", names), "f")(left, left + 1)
    assert [(one, other, grade) for (one, other, _), grade in zip(NAMES, words.tolist(), strict=True)] == NAMES


def test_two_words_that_are_both_common_in_the_file_are_not_slips():
    pair = "Hale Marine Painting", "Hale Marine Printing"
    others = [f"{name} {trade}" for name in ("Ash", "Elm", "Oak", "Yew") for trade in ("Painting", "Printing")]
    assert grades_of("company_name", *pair)["words"] == SLIP
    assert grades_of("company_name", *pair, among=others)["words"] == CONFLICT


def test_sharing_only_a_common_word_is_not_being_alike():
    others = [f"Firm{at} Roofing" for at in range(50)]
    assert grades_of("company_name", "Hale Roofing", "Tilney Roofing", among=others)["words"] == UNLIKE


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Hale Ltd", "Hale Limited", EQUAL),
        ("Hale Inc", "Hale Corporation", VARIANT),
        ("Hale GmbH", "Hale GmbH & Co. KG", CONFLICT),
        ("Hale Inc", "Hale LLC", CONFLICT),
        ("Hale Ltd", "Hale", UNSTATED),
        ("Hale Marine Se", "Hale Marine Security Ltd", UNSTATED),
    ],
)
def test_legal_forms_are_graded(one, other, expected):
    assert grades_of("company_name", one, other)["legal_form"] == expected


@pytest.mark.parametrize(
    ("one", "other", "words", "numbers"),
    [
        ("Hex bolt 10mm", "hex bolt 10 mm", VARIANT, EQUAL),
        ("Hex bolt 10mm", "Hex bolt 12mm", CONFLICT, CONFLICT),
        ("Hex bolt 10 mm", "Hex bolt 10 cm", CONFLICT, CONFLICT),
        ("Hex bolt 1.5mm", "Hex bolt 15mm", CONFLICT, CONFLICT),
        ("Hex bolt 1,50 mm", "Hex bolt 1.5mm", CONFLICT, EQUAL),
        ("Hex bolt 10x40", "Hex bolt 10 x 40", VARIANT, EQUAL),
        ("Hex bolt 10mm 50 pack", "Hex bolt 10mm", PARTIAL, PARTIAL),
        ("Hex bolt 10mm", "Hex bolt", PARTIAL, UNSTATED),
        ("Player PS-LX350H", "Player PSLX-350H", VARIANT, EQUAL),
        ("Phone TG1032S", "Phone TG1032B", CONFLICT, CONFLICT),
        ("Phone A100", "Phone B100", CONFLICT, CONFLICT),
        ("Part 123-456", "Part 123456", VARIANT, EQUAL),
        ("Sonatas Vol. II", "Sonatas vol 2", VARIANT, EQUAL),
        ("Alder Holdings", "Alder", PARTIAL, UNSTATED),
        ("Hex bolt zinc", "Hex bolt brass", CONFLICT, UNSTATED),
        ("Hex bolt", "Garden hose", UNLIKE, UNSTATED),
        ("word " * 2_000 + "1", "word " * 2_000 + "2", PARTIAL, UNSTATED),
    ],
    ids=lambda value: str(value)[:20],
)
def test_text_is_graded_by_its_words_and_its_numbers(one, other, words, numbers):
    assert grades_of("text", one, other) == {"words": words, "numbers": numbers}


@pytest.mark.parametrize(
    "kind", ["company_name", "text", "street", "postcode", "coordinates", "vat_number", "identifier"]
)
@pytest.mark.parametrize(
    "values", [[""], ["?", "٣٤", "9" * 600, "a\nb", "🙂 1", "the", "1", "_", "Ltd", "5; 6", "é|1"]]
)
def test_graders_take_nonsense_and_no_pairs(kind, values):
    normalised = as_field(kind, values)
    rows, grader = np.flatnonzero(normalised.present("f")), ASPECTS[kind].grader(normalised, "f")
    left, right = np.repeat(rows, len(rows)), np.tile(rows, len(rows))
    assert [len(grades) for grades in grader(left, right)] == [len(left)] * len(ASPECTS[kind].names)


def test_a_user_can_add_deciding_words_and_phrases():
    added = [{"name": "deciding_words", "add": ["Marine", "Real Assets"]}]
    for sister in ("Norcross Marine", "Norcross Real Assets"):
        assert grades_of("company_name", "Norcross", sister)["words"] == PARTIAL
        assert grades_of("company_name", "Norcross", sister, word_lists=added)["words"] == CONFLICT


def test_two_given_names_make_two_sole_traders_and_two_spellings_do_not():
    for one, other in (("Daniel", "Daniela"), ("Mario", "Maria"), ("Paul", "Pauline")):
        assert grades_of("company_name", f"{one} Roth Bau", f"{other} Roth Bau")["words"] == CONFLICT
    assert grades_of("company_name", "Philip Roth Bau", "Phillip Roth Bau")["words"] == SLIP
