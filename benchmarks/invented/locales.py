"""The habits of some countries, and pools of their names, streets and towns, which come from Faker (MIT licence)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from faker import Faker
from faker.providers.address.it_IT import Provider as Italy


@dataclass(frozen=True)
class Locale:
    code: str
    country_names: tuple[str, ...]
    calling_code: str
    trunk: str
    phones: tuple[str, ...]
    postcode: str
    national_id: str
    account: str
    """The pattern of an IBAN after its check digits, or nothing in a country that has no IBANs."""
    domain: str
    number_first: bool
    flat_words: tuple[str, ...]
    titles: tuple[str, str]
    legal_forms: tuple[tuple[str, ...], ...]
    """The spellings of each form, the usual first."""
    trades: tuple[str, ...]

    @property
    def language(self) -> str:
        return self.code[:2]

    @property
    def country(self) -> str:
        return self.code[3:]


def _listed(text: str) -> tuple[str, ...]:
    return tuple(text.split("|"))


def _forms(*forms: str) -> tuple[tuple[str, ...], ...]:
    return tuple(map(_listed, forms))


ENGLISH_TRADES = _listed(
    "Services|Engineering|Construction|Logistics|Consulting|Trading|Systems|Technologies|Foods|Electrical|Motors|"
    "Properties|Manufacturing|Supplies|Industries|Transport|Medical|Printing|Plumbing & Heating|Software|Packaging|"
    "Insurance|Dental Care|Bakery|Farms|Steel|Media|Cleaning Services|Building Supplies|Associates|Laboratories"
)

# fmt: off
LOCALES = (
    Locale("en_US", _listed("US|USA|United States"), "1", "", ("212 %## ####", "415 %## ####", "%0% %## ####"),
           "#####", "%##-##-####", "", "com", True, _listed("Apt|Unit|#|Suite"), ("Mr", "Mrs"),
           _forms("Inc|Inc.|Incorporated", "LLC|L.L.C.", "Corp|Corporation|Corp.", "Co|Company", "LP|L.P."),
           ENGLISH_TRADES),
    Locale("en_GB", _listed("GB|UK|United Kingdom"), "44", "0", ("7%## ######", "20 7### ####", "1%1 %## ####"),
           "??% #??", "?? ## ## ## A", "????##############", "co.uk", True, _listed("Flat|Apartment|Unit"),
           ("Mr", "Mrs"), _forms("Ltd|Limited|Ltd.", "PLC|plc|Public Limited Company", "LLP|L.L.P."), ENGLISH_TRADES),
    Locale("en_AU", _listed("AU|AUS|Australia"), "61", "0", ("4## ### ###", "2 9### ####"),
           "%###", "%## ### ###", "", "com.au", True, _listed("Unit|Apt|Flat"), ("Mr", "Ms"),
           _forms("Pty Ltd|Pty. Ltd.|Pty Limited", "Ltd|Limited"), ENGLISH_TRADES),
    Locale("en_IN", _listed("IN|IND|India"), "91", "0", ("9#### #####", "8#### #####"),
           "%#####", "%### #### ####", "", "in", True, _listed("Flat|Flat No."), ("Mr", "Mrs"),
           _forms("Pvt Ltd|Private Limited|Pvt. Ltd.", "Ltd|Limited", "LLP"), ENGLISH_TRADES),
    Locale("de_DE", _listed("DE|DEU|Deutschland|Germany"), "49", "0", ("17# #######", "30 %######", "%%1 %#####"),
           "#####", "%# ### ### ###", "#" * 18, "de", False, _listed("Whg.|Wohnung"), ("Herr", "Frau"),
           _forms("GmbH|G.m.b.H.|Gesellschaft mit beschränkter Haftung", "AG|Aktiengesellschaft",
                  "GmbH & Co. KG|GmbH u. Co KG", "KG|Kommanditgesellschaft", "e.K."),
           _listed("Bau|Maschinenbau|Elektrotechnik|Spedition|Handel|Immobilien|Bäckerei|Autohaus|Getränke|Druck|"
                   "Gebäudereinigung|Metallbau|Großhandel|Werkzeuge|Heizung und Sanitär")),
    Locale("fr_FR", _listed("FR|FRA|France"), "33", "0", ("6 ## ## ## ##", "1 4# ## ## ##", "4 ## ## ## ##"),
           "%###0", "1 ## 0% ## ### ### ##", "#" * 23, "fr", True, _listed("Appt|Appartement"), ("M.", "Mme"),
           _forms("SARL|S.A.R.L.|Société à responsabilité limitée", "SAS|S.A.S.", "SA|S.A.|Société Anonyme", "SCI"),
           _listed("Transports|Bâtiment|Conseil|Électricité|Boulangerie|Immobilier|Distribution|Menuiserie|"
                   "Imprimerie|Travaux Publics|Nettoyage|Informatique")),
    Locale("nl_NL", _listed("NL|NLD|Nederland|Netherlands"), "31", "0", ("6 %#######", "20 %## ####"),
           "%### ??", "#########", "????##########", "nl", False, _listed("app.|unit"), ("Dhr.", "Mevr."),
           _forms("B.V.|BV|Besloten Vennootschap", "N.V.|NV", "V.O.F.|vof"),
           _listed("Bouw|Transport|Techniek|Advies|Vastgoed|Groothandel|Installatie|Bakkerij|Drukkerij|Zorg")),
    Locale("es_ES", _listed("ES|ESP|España|Spain"), "34", "", ("6## ### ###", "91# ### ###"),
           "2####", "########?", "#" * 20, "es", False, _listed("Piso|Pta.|Puerta"), ("Sr.", "Sra."),
           _forms("S.L.|SL|Sociedad Limitada", "S.A.|SA|Sociedad Anónima", "S.L.U.|SLU"),
           _listed("Construcciones|Transportes|Servicios|Talleres|Distribuciones|Inversiones|Alimentación|Asesores")),
    Locale("it_IT", _listed("IT|ITA|Italia|Italy"), "39", "", ("33# ### ####", "02 %### ####"),
           "#####", "??????##?##?###?", "?" + "#" * 22, "it", False, _listed("int.|interno"), ("Sig.", "Sig.ra"),
           _forms("S.r.l.|SRL|Società a responsabilità limitata", "S.p.A.|SpA", "S.n.c.|snc"),
           _listed("Costruzioni|Trasporti|Impianti|Servizi|Meccanica|Immobiliare|Alimentari|Arredamenti")),
    Locale("pl_PL", _listed("PL|POL|Polska|Poland"), "48", "", ("60# ### ###", "22 %## ## ##"),
           "##-###", "%#0%1######", "#" * 24, "pl", False, _listed("m.|lok."), ("Pan", "Pani"),
           _forms("Sp. z o.o.|sp. z o. o.|Spółka z ograniczoną odpowiedzialnością", "S.A.|Spółka Akcyjna", "Sp.j."),
           _listed("Budownictwo|Transport|Usługi|Handel|Meble|Hurtownia|Instalacje|Nieruchomości")),
    Locale("sv_SE", _listed("SE|SWE|Sverige|Sweden"), "46", "0", ("70 ### ## ##", "8 %## ### ##"),
           "%## ##", "%#0%1#-####", "#" * 20, "se", False, _listed("lgh|lägenhet"), ("Herr", "Fru"),
           _forms("AB|Aktiebolag", "HB|Handelsbolag"),
           _listed("Bygg|Åkeri|Fastigheter|Konsult|Måleri|Verkstad|Teknik|Städ")),
    Locale("pt_BR", _listed("BR|BRA|Brasil|Brazil"), "55", "0", ("11 9#### ####", "21 3### ####"),
           "#####-###", "###.###.###-##", "", "com.br", False, _listed("Apto|Ap."), ("Sr.", "Sra."),
           _forms("Ltda|Ltda.|Limitada", "S.A.|S/A", "EIRELI"),
           _listed("Comércio|Transportes|Engenharia|Serviços|Alimentos|Indústria|Distribuidora|Informática")),
)
# fmt: on


@dataclass(frozen=True)
class Pools:
    given: dict[str, list[str]]
    """By sex, M or F."""
    surnames: list[str]
    streets: list[str]
    towns: list[str]
    regions: list[str]


@cache
def pools(code: str) -> Pools:
    faker = Faker(code)
    faker.seed_instance(0)

    def distinct(draw: Callable[[], str], tries: int) -> list[str]:
        return list(dict.fromkeys(draw() for _ in range(tries)))

    surnames = distinct(faker.last_name, 1500)
    # Faker knows only the common surnames. Halves of two make the long tail of rare ones.
    plain = [name for name in surnames if name.isalpha() and len(name) > 4]
    rare = [head[:4] + tail[3:] for step in (1, 2, 3, 4) for head, tail in zip(plain, plain[step:], strict=False)]
    streets = distinct(faker.street_name, 400)
    if code == "en_IN" or code[:2] != "en":
        usual = []
    else:
        kinds = ("Street", "Road", "Avenue", "Lane", "Drive", "Street", "Road", "Court", "Place")
        words = [*_listed("High|Main|Church|Park|Station|Mill|Oak|Victoria|North Hill|West Lake|2nd|14th"), *plain]
        usual = [f"{word} {faker.random.choice(kinds)}" for word in words[:12] + words[:400]]
    return Pools(
        given={"M": distinct(faker.first_name_male, 600), "F": distinct(faker.first_name_female, 600)},
        surnames=list(dict.fromkeys(surnames + rare)),
        streets=list(dict.fromkeys(usual + streets)),
        # Faker's list of Italian towns comes from a set, whose order differs from process to process.
        towns=distinct(faker.city, 300) if code != "it_IT" else faker.random.sample(sorted(Italy.cities), 300),
        regions=distinct(faker.administrative_unit, 20),
    )
