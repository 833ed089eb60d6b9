import polars as pl
import pytest

from matching.normalise import Vocabulary, company_name, fold, is_dummy, word_list
from tests.matching.compare.graded import parts_of


@pytest.mark.parametrize(
    ("written", "name", "form"),
    [
        ("The Norcross Company Limited", "norcross", "ltd"),
        ("Norcross Limi ted", "norcross", "ltd"),
        ("Vogel Bau GmbH+Co.KG", "vogel bau", "gmbh co kg"),
        ("Vogel Bau Gm bH & C o. KG", "vogel bau", "gmbh co kg"),
        ("Vogel Bau GmbH &", "vogel bau", "gmbh co kg"),
        ("Vogel Gesellschaft mit beschränkter Haftung", "vogel", "gmbh"),
        ("Vogel e.K.", "vogel", "ek"),
        ("SARL Lemoine", "lemoine", "sarl"),
        ("Ets Lemoine S. A. R. L.", "etablissements lemoine", "sarl"),
        ("Wiśla Spółka z ograniczoną odpowiedzialnością", "wisla", "sp z oo"),
        ("Wiśla sp. z o. o.", "wisla", "sp z oo"),
        ("Aceros Luna, S.A. de C.V.", "aceros luna", "sa de cv"),
        ("Fjord A/S", "fjord", "as"),
        ("ООО «Ромашка»", "ромашка", "ооо"),
        ("Общество с ограниченной ответственностью «Ромашка»", "ромашка", "ооо"),
        ("株式会社山田商事", "山田商事", "kk"),
        ("山田商事㈱", "山田商事", "kk"),
        ("（株）山田商事", "山田商事", "kk"),
        ("上海明光有限责任公司", "上海明光", "有限公司"),
        ("Norcross Ltd (UK)", "norcross uk", "ltd"),
        ("AB Foods", "ab foods", None),
        ("SAS Analytics Inc", "sas analytics", "inc"),
        ("*** DO NOT USE *** Norcross Ltd", "norcross", "ltd"),
        ("ZZZNorcross Ltd (blocked)", "norcross", "ltd"),
        ("BLOCKED - Norcross Ltd", "norcross", "ltd"),
        ("Norcross Ltd do not use, see 100234", "norcross", "ltd"),
        ("Vogel AG gesperrt", "vogel", "ag"),
        ("Blocked Drains Ltd", "blocked drains", "ltd"),
        ("Norcross Ltd c/o Price & Co", "norcross", "ltd"),
        ("Vogel AG z. Hd. Frau Lang", "vogel", "ag"),
        ("T.A. Price Ltd", "ta price", "ltd"),
        ("DO NOT USE", None, None),
    ],
)
def test_a_name_loses_its_legal_form_and_remarks(written, name, form):
    assert parts_of("company_name", written, "", "legal_form") == (name, form)


@pytest.mark.parametrize("between", ["t/a", "trading as", "d/b/a", "DBA", "d.b.a."])
def test_a_trading_name_is_split_off(between):
    parts = parts_of("company_name", f"Norcross Ltd {between} The Quay Café", "", "legal_form", "alias")
    assert parts == ("norcross", "ltd", "quay cafe")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Vogel AG Niederlassung Ulm", ("vogel niederlassung ulm", "ag", "niederlassung ulm")),
        ("Vogel - Werk 2", ("vogel werk 2", None, "werk 2")),
        ("Long Branch Dental Inc", ("long branch dental", "inc", None)),
    ],
)
def test_a_branch_stays_in_the_name_and_does_not_hide_the_legal_form(written, expected):
    assert parts_of("company_name", written, "", "legal_form", "branch") == expected


def dummies_among(names):
    cleaned = company_name(pl.Series(names), Vocabulary())[""]
    return pl.Series(names).filter(is_dummy(cleaned, Vocabulary())).to_list()


def test_dummy_accounts_are_known_in_many_languages():
    names = [
        "One-Time Vendor (EUR)",
        "Sundry creditors",
        "CpD Kreditor M-R",
        "Fournisseurs divers",
        "Cash Sale",
        "諸口",
    ]
    names += ["Proveedores varios", "Einmallieferant Ausland", "Разовый поставщик", "One time supplier Germany"]
    assert dummies_among(names) == names


def test_real_firms_with_such_words_are_not_dummies():
    names = ["Diverse Supplier Solutions", "Sundry Foods Ltd", "CPD Engineering", "Divers Ireland", "MISC Berhad"]
    assert dummies_among([*names, "One Time Productions", "Vendor Payments Inc", "Cash America"]) == []


def test_a_user_can_add_a_legal_form():
    vocabulary = Vocabulary(added={"legal_forms": ["fze, Free Zone Establishment"]})
    parts = company_name(pl.Series(["Dune Free Zone Establishment"]), vocabulary)
    assert (parts[""].item(), parts["legal_form"].item()) == ("dune", "fze")


@pytest.mark.parametrize(
    "name",
    [
        *("legal_forms", "free_legal_forms", "near_legal_forms", "company_words", "deciding_words", "dummy_words"),
        *("account_words", "markers", "status_words", "trading_as", "care_of", "branch_words", "number_words"),
        *("linking_words", "units", "street_words", "street_kinds", "flat_words", "post_boxes", "identifier_labels"),
    ],
)
def test_word_lists_are_written_as_folding_leaves_them(name):
    words = [word for line in word_list(name) for word in line.split(", ")]
    assert fold(pl.Series(words)).to_list() == words
