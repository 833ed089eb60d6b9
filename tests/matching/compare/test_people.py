import numpy as np
import polars as pl
import pytest

from matching.compare import ASPECTS, CONFLICT, EQUAL, PARTIAL, SLIP, UNLIKE, UNSTATED, VARIANT
from matching.io import Formats
from matching.normalise import FieldSettings, Placeholders, normalise_values


def graded(kind, pairs, others=()):
    """Each aspect's grades of pairs written as "one ~ other", which must not depend on which comes first."""
    values = pl.Series([value for pair in pairs for value in pair.split(" ~ ")] + list(others))
    normalised = normalise_values(values, FieldSettings(name="f", type=kind), Placeholders(), Formats(date_order="dmy"))
    grader, left = ASPECTS[kind].grader(normalised, "f"), np.arange(len(pairs)) * 2
    grades = [aspect.tolist() for aspect in grader(left, left + 1)]
    assert grades == [aspect.tolist() for aspect in grader(left + 1, left)]
    assert [len(aspect) for aspect in grader(left[:0], left[:0])] == [0] * len(grades)
    return {name: dict(zip(pairs, some, strict=True)) for name, some in zip(ASPECTS[kind].names, grades, strict=True)}


def assert_graded(kind, aspect, grade, pairs, others=()):
    assert graded(kind, pairs, others)[aspect] == dict.fromkeys(pairs, grade)


def listed(pairs, form):
    return [" ~ ".join(form.format(word) for word in pair.split("/")) for pair in pairs.split(", ")]


@pytest.mark.parametrize(
    ("grade", "pairs"),
    [
        (CONFLICT, "John/Joan, Daniel/Daniela, Mark/Mary, Tim/Tom, Francis/Frances, Paul/Pauline, Julia/Julie"),
        (CONFLICT, "Aaron/Erin, Andrea/Andrew, Robert/Bill, Patrick/Peter, Christopher/Christine, Michel/Michelle"),
        (
            CONFLICT,
            "J/K, J/Mary, JA/JB, Xanthippo/Xanthippa, Qwilfred/Zebulina, Mario/Maria, Louis/Louise",
        ),
        (UNLIKE, "Margaret/Mrgarte, Heath/Heather, John and Mary/John, John & Mary/Mary"),
        (SLIP, "John/Jonh, Margaret/Margzret, Susan/Suasn"),
        (PARTIAL, "J/John, JR/John, Alexand/Alexander"),
        (VARIANT, "Steven/Stephen, Sepp/Josef, Kasia/Katarzyna, Pepe/José, Bob/Robert, Bob/Rob, Tim/Timothy"),
        (VARIANT, "Jürgen/Juergen, Sophie/Sofie, Sarah/Sara, Mohammed/Muhammad, Mary Ann/Maryann"),
        (EQUAL, "José/JOSE, Dr John/John Paul"),
    ],
)
def test_given_names(grade, pairs):
    assert_graded("person_name", "given", grade, listed(pairs, "{} Smith"))


@pytest.mark.parametrize(
    ("grade", "pairs"),
    [
        (CONFLICT, "Smith/Jones, Barr/Carr, Johns/Johnson, Fernández López/Fernández Ruiz, van Dijk/van Dam"),
        (UNLIKE, "Smith/Qorvat"),
        (SLIP, "Smith/Smiht, Hartley/Hartlwy"),
        (PARTIAL, "Smith/Smith-Jones, Jones/Smith-Jones, Berg/van der Berg, García/García López, Hollow/Holloway"),
        (VARIANT, "Müller/Mueller, O Brien/O'Brien, van der Berg/Vanderberg, Smith/Smyth, Smith-Jones/Jones-Smith"),
    ],
)
def test_surnames(grade, pairs):
    for pair in listed(pairs, "Susan {}"):
        assert_graded("person_name", "surname", grade, [pair])


def test_words_that_were_read_as_another_part():
    expected = {
        "Thomas Martin ~ Martin Thomas": (VARIANT, UNSTATED, EQUAL),
        "Qorvat Susan ~ Sue Qorvat": (VARIANT, UNSTATED, EQUAL),
        "Suasn Qorvat ~ Qorvta Susan": (SLIP, UNSTATED, SLIP),
        "Qorvat Susan ~ Peter Qorvat": (CONFLICT, UNSTATED, EQUAL),
        "Zelbrin Susan ~ Zelbrin Peter": (CONFLICT, UNSTATED, EQUAL),
        "Smith, John A ~ John Adam Smith": (EQUAL, PARTIAL, EQUAL),
        "Jean-Pierre Roux ~ Jean-Paul Roux": (EQUAL, CONFLICT, EQUAL),
        "John Paul Smith ~ Paul Smith": (PARTIAL, UNSTATED, EQUAL),
        "John Paul Smith ~ Paul Adam Smith": (CONFLICT, CONFLICT, EQUAL),
        "Mary J Smith ~ J Smith": (CONFLICT, UNSTATED, EQUAL),
        "José María Ruiz ~ María Ruiz": (CONFLICT, UNSTATED, EQUAL),
        "Ana Martín Ruiz ~ Ana Isabel Martín": (EQUAL, UNSTATED, PARTIAL),
        "Mrs Smith ~ Ann Smith": (UNSTATED, UNSTATED, EQUAL),
        "Thomas ~ Thomas Smith": (EQUAL, UNSTATED, UNSTATED),
        "Katarzyna ~ Kasia": (VARIANT, UNSTATED, UNSTATED),
        "Susan ~ Suasn": (SLIP, UNSTATED, UNSTATED),
        "Johnsmith ~ John Smith": (VARIANT, UNSTATED, VARIANT),
        "王小明 ~ 王小红": (CONFLICT, UNSTATED, EQUAL),
    }
    grades = graded("person_name", list(expected))
    assert {pair: tuple(grades[part][pair] for part in ("given", "middle", "surname")) for pair in expected} == expected


def test_a_lone_word_is_what_the_rest_of_its_field_is():
    pair = ["Thomas ~ Martin"]
    assert_graded("person_name", "given", CONFLICT, pair, ["Susan", "Katarzyna", "Giuseppe"])
    assert_graded("person_name", "middle", CONFLICT, ["Mary Ann ~ Mary Jane"], ["Susan", "Katarzyna"] * 5)
    assert_graded("person_name", "given", UNSTATED, pair, ["Smith", "Kowalski", "Rossi"])
    assert_graded("person_name", "surname", EQUAL, ["Susan ~ Susan"], ["Smith", "Kowalski"] * 5)


def test_a_name_that_is_common_in_the_file_is_real_though_no_list_has_it():
    pair, families = ["Tavrin Roe ~ Tavren Roe"], ("Smith", "Jones", "Patel")
    assert_graded("person_name", "given", SLIP, pair, ["Tavrin Roe", "Tavren Roe"] * 5)
    others = [f"{given} {family}" for given in ("Tavrin", "Tavren") for family in families]
    assert_graded("person_name", "given", CONFLICT, pair, others)
    assert_graded("person_name", "given", SLIP, pair, others + ["Tavrin Smith"] * 200)


@pytest.mark.parametrize(
    ("kind", "aspect", "grade", "pairs"),
    [
        ("person_name", "generation", CONFLICT, ["Al Roe Jr ~ Al Roe Sr", "Al Roe II ~ Al Roe III"]),
        ("person_name", "generation", VARIANT, ["Al Roe Jr ~ Al Roe II"]),
        ("person_name", "generation", UNLIKE, ["Al Roe Jr ~ Al Roe"]),
        ("person_name", "generation", UNSTATED, ["Al Roe Sr ~ Al Roe"]),
        ("person_name", "sex", CONFLICT, ["Mr J Roe ~ Mrs J Roe", "Mr and Mrs Roe ~ Mr Roe"]),
        ("person_name", "sex", EQUAL, ["Miss J Roe ~ Frau J Roe"]),
        ("person_name", "sex", UNSTATED, ["John Roe ~ Mary Roe", "Mr ~ Dr"]),
        ("sex", "sex", CONFLICT, ["M ~ weiblich"]),
        ("sex", "sex", EQUAL, ["2 ~ Female"]),
        ("date", "date", EQUAL, ["1985-04-12 ~ 12 April 1985"]),
        ("date", "date", VARIANT, ["1985-04-12 ~ 12041985"]),
        ("date", "date", SLIP, listed("04-12/12-04, 04-12/04-13, 04-12/04-21, 02-21/02-31", "1985-{}")),
        ("date", "date", SLIP, ["1985-04-12 ~ 1958-04-12", "1935-04-12 ~ 12/04/35"]),
        ("date", "date", PARTIAL, [f"1985-04-12 ~ {vague}" for vague in ("1985", "1985.0", "1985-01-01", "04/1985")]),
        ("date", "date", CONFLICT, ["1985-04-12 ~ 1985-07-23", "1985 ~ 1986", "1985-01-01 ~ 1955-01-01"]),
        ("date", "date", CONFLICT, ["1985-04-12 ~ 1984", "1985-04-12 ~ 1985-05"]),
        ("date", "date", UNSTATED, ["1985-04-12 ~ ask her", "ask her ~ ask her"]),
        ("phone", "phone", EQUAL, ["0161 496 0120; 07700 900123 ~ +44 7700 900123", "123 ~ 123"]),
        ("phone", "phone", PARTIAL, ["0161 496 0120 ~ 496 0120"]),
        (
            "phone",
            "phone",
            SLIP,
            [f"0161 496 0120 ~ {slip}" for slip in ("0161 469 0120", "0611 496 0120", "0161 496 012")],
        ),
        ("phone", "phone", UNLIKE, ["0161 496 0120, 0161 496 0777 ~ 0161 496 0345", "0161 496 0120 ~ 120"]),
        ("email", "email", EQUAL, ["a@x.example; roe@y.example ~ Roe@y.example, b@z.example"]),
        ("email", "email", SLIP, ["ann.roe@x.example ~ ann.reo@x.example"]),
        ("email", "email", UNLIKE, ["ann.roe@x.example ~ al.roe@x.example"]),
        ("email", "personal", UNSTATED, ["ann@x.example; info@x.example ~ al@x.example; info@x.example"]),
    ],
)
def test_other_aspects(kind, aspect, grade, pairs):
    assert_graded(kind, aspect, grade, pairs)


@pytest.mark.parametrize(
    ("grade", "users"),
    [
        (EQUAL, "ann.roe aroe82 famke theresa.jones alexandra sandra.anderson"),
        (UNSTATED, "info sales.uk office2 fam.weber famweber roefamily familie-roth thesmiths johnandmary kiln smith"),
    ],
)
def test_a_shared_address_is_personal_unless_it_is_a_roles_or_a_familys(grade, users):
    assert_graded("email", "personal", grade, [f"{user}@kiln.example ~ {user}@kiln.example" for user in users.split()])


def test_the_form_of_a_surname_or_a_title_against_a_given_name_shows_two_sexes():
    couples = ["K Dąbrowski ~ K Dąbrowska", "А Кузнецов ~ А Кузнецова", "В Вольский ~ В Вольская"]
    couples += ["V Volskiy ~ V Volskaya", "Mrs Peter Lund ~ Peter Lund", "Mr M Lund ~ Margaret Lund"]
    assert_graded("person_name", "sex", CONFLICT, couples)
    alike = ["K Dąbrowska ~ K Dabrowska", "V Volskiy ~ V Volsky", "Mr Andrea Rossi ~ Andrea Rossi", "Mrs Lund ~ P Lund"]
    assert_graded("person_name", "sex", UNSTATED, alike)


def test_another_second_surname_conflicts_and_a_missing_one_does_not():
    assert_graded("person_name", "middle", CONFLICT, ["Navarro Gil, Antonio ~ Navarro Serrano, Antonio"])
    assert_graded("person_name", "middle", UNSTATED, ["Navarro Gil, Antonio ~ Navarro, Antonio"])


def test_a_grandson_is_not_his_father():
    assert_graded("person_name", "generation", CONFLICT, ["João Teixeira Filho ~ João Teixeira Neto"])
