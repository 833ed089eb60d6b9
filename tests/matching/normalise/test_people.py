import polars as pl
import pytest

from matching.io import Formats
from matching.normalise import FIELD_TYPES, Vocabulary, fold, given_names, spellings, surnames
from tests.shared import ROOT

NAMES = {
    "Ann Roe": "ann||roe",
    "Dr. Ann Mary Roe": "ann|mary|roe",
    "Roe, Ann Mary": "ann|mary|roe",
    "Roe, Dr. Ann": "ann||roe",
    "MARTIN Thomas": "thomas||martin",
    "Thomas MARTIN": "thomas||martin",
    "JOHN Smith": "john||smith",
    "LE GALL Yann": "yann||le gall",
    "Kowalski Piotr": "piotr||kowalski",
    "Иванов Иван Петрович": "иван|петрович|иванов",
    "Smith J": "j||smith",
    "SMITH JOHN A": "john|a|smith",
    "J.R. Hartley": "j|r|hartley",
    "Hartley, J.R.": "j|r|hartley",
    "Jan van der Berg": "jan||van der berg",
    "van der Berg, Jan": "jan||van der berg",
    "van der Berg Jan": "jan||van der berg",
    "Juan de la Cruz": "juan||de la cruz",
    "Al Smith": "al||smith",
    "Omar al-Farsi": "omar||al farsi",
    "María del Carmen Ruiz": "maria|del carmen|ruiz",
    "José Fernández López": "jose||fernandez lopez",
    "Ann Lloyd-James": "ann||lloyd james",
    "Hans-Peter Müller": "hans|peter|muller",
    "Herr Prof. Dr.-Ing. Karl Weber": "karl||weber",
    "Sig.ra Giulia Rossi": "giulia||rossi",
    "M. Pierre Dupont": "pierre||dupont",
    "M. Dupont": "m||dupont",
    "Don Smith": "don||smith",
    "Don Miguel Ruiz": "miguel||ruiz",
    "Anna Herr": "anna||herr",
    "Mary Senior": "mary||senior",
    "John Smith, Jr.": "john||smith",
    "Smith Jr., John": "john||smith",
    "John Smith, M.D.": "john||smith",
    "John Smith Ph.D.": "john||smith",
    "Susan Roe, Treasurer": "susan||roe",
    'Robert "Bob" Smith': "robert||smith",
    "Robert Smith (deceased)": "robert||smith",
    "Anna Meier (geb. Schulz)": "anna||meier schulz",
    "John and Mary Smith": "john and mary||smith",
    "Mr and Mrs J Smith": "j||smith",
    "Mrs Smith": "||smith",
    "van der Berg": "||van der berg",
    "Katarzyna": "katarzyna||",
    "Mr": "||",
    "王小明": "小明||王",
}


def parts(kind, values, **added):
    return FIELD_TYPES[kind].clean(pl.Series(values, dtype=pl.String), Vocabulary(added=added), Formats())


def split(names, **added):
    found = parts("person_name", names, **added)
    return [
        "|".join(row) for row in zip(*(found[p].fill_null("") for p in ("given", "middle", "surname")), strict=True)
    ]


def test_names_are_split_into_given_middle_and_surname():
    assert dict(zip(NAMES, split(list(NAMES)), strict=True)) == NAMES


def test_a_name_is_read_the_same_whatever_else_is_in_the_file():
    assert {name: split([name])[0] for name in NAMES} == NAMES


@pytest.mark.parametrize(
    ("part", "expected"),
    [
        ("generation", {"Al Roe Jr": "jr", "Hans Meier sen.": "sr", "Roe, Al, III": "iii", "Paul Dumas fils": "jr"}),
        ("generation", {"Smith Junior": "jr", "Sr. Juan Ruiz": None, "Roe, J.R.": None, "Amartya Sen": None}),
        ("sex", {"Mr A Roe": "m", "Mme Roux": "f", "Sr. Juan Ruiz": "m", "Roe, Miss Ann": "f", "Mr & Mrs Roe": "mf"}),
        ("sex", {"Dr Ann Roe": None, "Al Roe Sr": None, "Anna Herr": None, "M.S. Roe": None}),
        ("", {"Frau Dr. Eva Roth": "eva roth", "Roe, Al Jr.": "roe al", "Mr": "mr"}),
    ],
)
def test_titles_and_generations_are_taken_out_of_the_name(part, expected):
    assert dict(zip(expected, parts("person_name", list(expected))[part], strict=True)) == expected


def test_users_add_titles_and_names():
    assert split(["Bwana John Otieno", "Qorvat Ann"]) == ["bwana|john|otieno", "qorvat||ann"]
    added = {"name_words": ["Mr, Bwana"], "surnames": ["Qorvat"]}
    assert split(["Bwana John Otieno", "Qorvat Ann"], **added) == ["john||otieno", "ann||qorvat"]


def test_sex_is_m_or_f_or_blank():
    said = {"m": ["M", "male", "Männlich", "1", "1.0", "Homme", "муж.", "Herr"], "f": ["F", "W", "2", "Mujer", "女"]}
    for letter, values in (said | {None: ["U", "0", "9", "diverse", "maybe", "M/F", ""]}).items():
        assert parts("sex", values)[""].to_list() == [letter] * len(values)


@pytest.mark.parametrize("kind", ["person_name", "sex", "phone", "email"])
@pytest.mark.parametrize("values", [[], [""], [",", "-", "()", "a,", "(a", '"', "a\nb", "; ", "@;@", "Jr, Jr"]])
def test_every_value_gets_every_part(kind, values):
    assert {len(part) for part in parts(kind, values).values()} == {len(values)}


def test_the_lists_of_names_cover_many_languages():
    assert {"john", "jurgen", "katarzyna", "giuseppe", "ольга"} <= set(given_names())
    assert {"smith", "muller", "kowalski", "rossi", "иванов"} <= set(surnames())


@pytest.mark.parametrize("name", ["name_words", "generations", "sexes", "nicknames", "shared_mailboxes"])
def test_word_lists_are_folded(name):
    assert fold(pl.Series(list(spellings(name)))).to_list() == list(spellings(name))


def test_the_manual_shows_how_names_are_read():
    table = (ROOT / "docs/people.md").read_text(encoding="utf-8").split("\n\n")[3].splitlines()
    header, _, *rows = ([cell.strip(" `.") for cell in line.split("|")[1:-1]] for line in table)
    found = parts("person_name", [row[0] for row in rows])
    assert [[found[part][at] or "" for part in header[1:]] for at in range(5)] == [row[1:] for row in rows]
