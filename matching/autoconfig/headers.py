"""What a column's header suggests. It only chooses among the readings that the values allow."""

import re
from functools import lru_cache

from anyascii import anyascii

_HINTS = {
    "key": r"^(?:\w+ )?(?:id|key|uuid|guid|pk)$|^(?:row|record|rec|line) ?(?:no|nr|num|number)?$|^(?:no|nr|index)$",
    "source": r"^(?:source|src|system|origin|quelle|dataset)(?: (?:system|name|file))?$",
    "created": r"creat|insert|erstellt|angelegt",
    "updated": r"updat|modif|chang|timestamp|geandert|loaded",
    "event": r"since|\bseit\b|join|hire|regist|start|\bend\b|open|clos|expir|valid|death|died|order|visit|\blast\b",
    "date": r"\b(?:birth)?date\b|datum|\bdob\b|\bborn\b|birthday|geburtstag|\bfecha\b|naissance",
    "birth": r"birth|\b[dy]ob\b|\bborn\b|geburt|geboorte|naissance|nacimiento|nascita|nascimento|urodzenia|rozhden",
    "month": r"month|monat|\bmois\b|\bmes\b|maand",
    "day": r"\bday\b|\btag\b|\bjour\b|\bdia\b|\bdag\b",
    "phone": r"phone|\btel|mobil|\bcell|\bfax|handy",
    "postcode": r"post ?(?:al )?code|\bzip|\bplz\b|postleitzahl|\bcep\b|code postal|codigo postal",
    "country": r"country|\bland\b|\bpays\b|\bpais\b",
    "place": r"\bcity|\btown|suburb|\bort\b|stadt|ville|ciudad|cidade|citta|plaats|\bstate\b|county|region|place\b",
    "street": r"street|addr|adres|strasse|anschrift|\brue\b|\bcalle\b|direccion|indirizzo|endereco|straat|\bulit?[cs]a",
    "street_name": r"street|strasse|\brue\b|\bcalle\b|straat|\bulit?[cs]a",
    "house_number": r"(?:house|street|building|haus|huis) ?(?:no|nr|num)",
    "flat": r"\b(?:flat|apt|apartment|suite|wohnung)\b|\bunit (?:no|num)",
    "second": r"\D ?[2-4]$|zusatz|complement",
    "latitude": r"\blat(?:itude?)?\b|breite",
    "longitude": r"\b(?:lon|lng|long|longitude?)\b|\blange",
    "sex": r"\bsex[eo]?\b|gender|geschlecht|geslacht|\bsesso\b",
    "company_name": r"company|supplier|vendor|organi[sz]ation|business|\bfirm|employer|lieferant|societe|empresa",
    "given": r"(?:first|given|fore|christian|vor|\bf) ?name|^first$|prenom|voornaam|\bimi[ae]\b",
    "middle": r"middle|patronym|otchestvo",
    "surname": r"(?:last|family|sur|nach|familien|\bl) ?name|^last$|apellido|cognome|achternaam|nazwisko|famili[iy]a",
    "person_name": r"(?:full|contact|person|patient|employee|member) ?name|^(?:person|patient|employee|fio|shi ming)$",
    "title": r"tit(?:le|el|re|ulo)|bezeichnung|product",
    "name": r"name|\bnom\b|nombre|\bnome\b|naam|customer",
    "category": r"\b(?:type|typ|kind|status|group|class|category|code|flag)\b",
    "variant": r"\b(?:size|colou?r|model|variant|version|edition|grosse|farbe|taille|couleur|talla)\b",
    "vat_number": r"\b(?:vat|ust|tva|iva|btw|mwst|gst)(?:id|no|nr|in)?\b",
    "iban": r"\biban",
    "bank_code": r"\b(?:bic|swift|blz|bsb|aba|ifsc|clabe|rib|bban|bank[nl])\b|bankleitzahl|sort ?code|routing"
    r"|bank ?(?:acc|code|key|no\b|nr\b|num|konto|verbindung|rekening)|konto ?n(?:r|um)|compte bancaire|cuenta bancaria",
    "account_number": r"\b(?:account|acct?|konto|compte|cuenta|rekening) ?(?:no|nr|num|number|nummer)?$",
    "payee": r"holder|payee|beneficia|inhaber|\bkoinh\b|titula(?:ire|r)|tenaamstelling|(?:account|acct) name",
    "tax_id": r"\b(?:vat|tax|ust|tva|iva|btw|mwst|gst|steuer) ?(?:id|no\b|nr\b|num|reg|ref)|^(?:vat|tva|btw)$"
    r"|\b(?:tin|gstin|nif|cif|nip|cnpj|cpf|cuit|abn|utr|stceg|stcd\d)\b|partita iva|codice fiscale",
    "personal_id": r"\b(?:ssn|nino|nhs|pesel|bsn|dni|nif|cpf|tin|snils|aadhaar|cnp)(?:id|no|nr)?\b|passport"
    r"|soc(?:ial)? ?sec|national ?(?:id|insurance)|identity (?:card|no|num)|codice fiscale|personnummer",
    "company_number": r"\b(?:company|commercial|trade|business) (?:no|nr|num|reg)|handelsregister"
    r"|\b(?:duns|lei|siren|siret|kvk|cvr|cnpj|abn|regon|ogrn|ico|org ?nr)\b",
    "about_a_value": r"\b(?:date|datum|status|type|rate|flag|count|country|valid|verified|checked|changed|updated)\b",
    "official": r"\b(?:vat|tax|ein|tin|duns|lei|ssn|soc sec|nino|passport|siren|siret|ust|abn|cnpj|cpf|nif|npi|nhs)"
    r"(?:id|no|nr)?\b|registration|national|steuer|social security|company (?:no|number)"
    r"|\b(?:inn|ogrn|snils|nip|regon|pesel|bsn|kvk|cif|dni|rfc|cuit|ico|cvr|org ?nr)\b|fiscal|personnummer",
}


def hints(header: str, hint: str) -> bool:
    return bool(re.search(_HINTS[hint], _spaced(header)))


@lru_cache(maxsize=1_000)
def _spaced(header: str) -> str:
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", anyascii(header))).strip().lower()
