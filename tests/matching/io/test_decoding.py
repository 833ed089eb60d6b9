import pytest

from matching.core.errors import InputError
from matching.io.reader import decode

WESTERN = [
    "Irene Muñoz,Zoë Müller",
    "José García Bragaña,Málaga",
    "Thérèse Côté,Genève",
    "Søren Kjær,Århus",
    "João Gonçalves,São Paulo",
    "Niccolò Segrè,Forlì",
    "Acme,£5",
    "ÉCOLE ÉLÉMENTAIRE,ÉVRY",
]
CENTRAL = ["Łukasz Wałęsa,Łódź", "Jiří Dvořák,České Budějovice", "Kovács Ernő,Győr", "BOLESŁAW ŁĄGIEWKA,GDAŃSK"]
CYRILLIC = ["Иван Петров,Москва", "ТОВ Зірка,Київ"]


@pytest.mark.parametrize(
    ("row", "code_page"),
    [(row, page) for page, rows in {"cp1252": WESTERN, "cp1250": CENTRAL, "cp1251": CYRILLIC}.items() for row in rows],
)
def test_the_encoding_is_recognised(row, code_page):
    for encoding in (code_page, "utf-8", "utf-8-sig", "utf-16", "utf-16-le"):
        for times in (1, 40):
            text = "name,city\n" + f"{row}\n" * times
            assert decode(text.encode(encoding), "a.csv") == text, encoding


@pytest.mark.parametrize("encoding", ["utf-8", "cp1250"])
def test_the_first_accent_may_come_late(encoding):
    text = "name,city\n" + "Ann Lee,York\n" * 50_000 + CENTRAL[0]
    assert decode(text.encode(encoding), "a.csv").endswith(CENTRAL[0])


@pytest.mark.parametrize(("data", "encoding"), [("Zoë Roe".encode("cp1252"), "utf-8"), (b"abcd", "hex")])
def test_a_named_encoding_that_does_not_fit_is_refused(data, encoding):
    with pytest.raises(InputError, match=f"a.csv is not text in {encoding}"):
        decode(data, "a.csv", encoding)


@pytest.mark.parametrize("name", ["à la carte", "Città di Forlì", "O’Brien", "Acme®", "£100 Shop", "Acme\xa0Ltd"])
def test_one_accent_or_sign_is_read_as_western(name):
    text = f"name,city\n{name},Leeds\n"
    assert decode(text.encode("cp1252"), "a.csv") == text


@pytest.mark.parametrize(
    ("row", "encoding"),
    [
        *((row, page) for row in ("Müller,Köln", "Café,Ely", *WESTERN[:6]) for page in ("mac_roman", "cp850")),
        ("Ελληνική Εταιρεία,Αθήνα", "cp1253"),
        ("株式会社トヨタ,東京", "cp932"),
        ("北京有限公司,北京", "gb18030"),
    ],
)
def test_an_encoding_that_is_not_read_unasked_is_named_and_not_garbled(row, encoding):
    with pytest.raises(InputError, match=f"a.csv looks like text in {encoding}. Give its encoding"):
        decode(f"name,city\n{row}\n".encode(encoding), "a.csv")
