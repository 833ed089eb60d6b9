"""The demo campaign: made-up suppliers, loaded and matched the way any others are."""

import io
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from time import monotonic, sleep

import polars as pl
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from matching.io import Layout, SourceSettings
from stewardship.accounts.models import User
from stewardship.campaigns.changes import create_campaign
from stewardship.campaigns.models import Campaign
from stewardship.runs.lifecycle import start_run
from stewardship.sources import loads

_SUPPLIERS = 1_500
_SECONDS_TO_WAIT = 120
_STARTS = "Ash Bel Brad Cal Carn Dun El Fair Fen Glen Hal Har Kel Kings Lang Mar Mel Nor Oak Pem Rad Sel Stan Thorn Wex"
_ENDS = (
    "bourne bridge brook bury by combe cross dale field ford gate ham hurst ley more stead stone ton well wick worth"
)
_TRADES = (
    "Catering,Chemicals,Cleaning Services,Construction,Electrical,Engineering,Foods,Freight,Glass,Holdings,"
    "Instruments,Joinery,Logistics,Medical,Metals,Motors,Packaging,Plastics,Print,Security,Software,Textiles,Timber"
)
_ROADS = {"Street": "St", "Road": "Rd", "Lane": "Ln", "Avenue": "Ave", "Drive": "Dr"}
_FORMS = [("Ltd", "Limited", "Ltd."), ("Ltd", "Limited", ""), ("PLC", "plc", ""), ("LLP", "L.L.P.", "LLP")]
_CITIES = {
    "Manchester": ("M", "0161"),
    "Leeds": ("LS", "0113"),
    "Birmingham": ("B", "0121"),
    "Bristol": ("BS", "0117"),
    "Sheffield": ("S", "0114"),
    "Glasgow": ("G", "0141"),
    "Liverpool": ("L", "0151"),
    "Nottingham": ("NG", "0115"),
}


@dataclass(frozen=True)
class _Supplier:
    stem: str
    trade: str
    forms: tuple[str, ...]
    street: str
    road: str
    city: str
    postcode: str
    phone: str
    vat: str


def load_demo(admin: User, say: Callable[[str], object]) -> None:
    """Create, load and match the demo campaign, unless there already is a campaign."""
    if Campaign.objects.exists():
        return
    say("Loading and matching the demo campaign...")
    with transaction.atomic():
        campaign = create_campaign("Demo: suppliers", admin)
        for (source,), rows in made_up_suppliers(_SUPPLIERS).partition_by("source", as_dict=True).items():
            text = io.BytesIO()
            rows.drop("source", "entity").write_csv(text)
            load = loads.receive(campaign, SimpleUploadedFile(f"{source}.csv", text.getvalue()), admin)
            loads.confirm(load, Layout(), SourceSettings(name=str(source), key="id"))
        job = start_run(campaign, admin).job
    deadline = monotonic() + _SECONDS_TO_WAIT
    while job.unfinished and monotonic() < deadline:
        sleep(0.2)
        job.refresh_from_db()
    if job.unfinished or job.error:
        say(f"The demo is not matched yet. {job.error or 'Is a worker running?'}")


def made_up_suppliers(count: int, seed: int = 1) -> pl.DataFrame:
    """Records of `count` suppliers. `entity` says which records are truly the same."""
    rng, rows, supplier = random.Random(seed), [], None
    for entity in range(count):
        fresh = _supplier(rng)
        # A sister company shares its neighbour's name and address, and is the classic wrong merge.
        is_sister: bool = supplier is not None and rng.random() < 0.05 and fresh.trade != supplier.trade
        supplier = replace(supplier, trade=fresh.trade, vat=fresh.vat) if supplier and is_sister else fresh
        for _ in range(rng.choices((1, 2, 3, 5), (60, 30, 8, 2))[0]):
            rows.append({"source": rng.choices(("erp", "crm"), (3, 2))[0], "entity": entity} | _spelling(rng, supplier))
    rng.shuffle(rows)
    numbered = pl.int_range(pl.len()).over("source") + pl.when(pl.col("source") == "erp").then(10_001).otherwise(5_001)
    return pl.DataFrame(rows).select(numbered.cast(pl.String).alias("id"), pl.all())


def _word(rng: random.Random) -> str:
    return rng.choice(_STARTS.split()) + rng.choice(_ENDS.split())


def _supplier(rng: random.Random) -> _Supplier:
    city, (area, dialling) = rng.choice(list(_CITIES.items()))
    return _Supplier(
        stem=_word(rng) if rng.random() < 0.8 else f"{_word(rng)} & {_word(rng)}",
        trade=rng.choice(_TRADES.split(",")),
        forms=rng.choice(_FORMS),
        street=f"{rng.randint(1, 180)} {_word(rng)}",
        road=rng.choice(list(_ROADS)),
        city=city,
        postcode=f"{area}{rng.randint(1, 20)} {rng.randint(1, 9)}{''.join(rng.choices('ABDEFGHJLNPQRSTUWXYZ', k=2))}",
        # The 496 0xxx ranges are set aside for fiction.
        phone=f"{dialling} 496 0{rng.randrange(1000):03d}",
        vat=f"GB{rng.randrange(10**8, 10**9)}",
    )


def _spelling(rng: random.Random, supplier: _Supplier) -> dict[str, str]:
    """One record of a supplier, with the typos, blanks and variants that a real system would hold."""

    def worn(text: str, typos: float, blanks: float = 0, filler: str = "") -> str:
        if rng.random() < blanks:
            return rng.choice(("", "", "", filler))
        if rng.random() >= typos:
            return text
        at = rng.randrange(2, len(text) - 1)
        return (
            text[:at]
            + rng.choice((text[at + 1] + text[at], text[at + 1], text[at] * 2 + text[at + 1]))
            + text[at + 2 :]
        )

    name = supplier.stem if rng.random() < 0.06 else f"{supplier.stem} {supplier.trade}"
    name = f"{worn(name, 0.2)} {rng.choice(supplier.forms)}".strip()
    place = _supplier(rng) if rng.random() < 0.05 else supplier
    domain = f"{supplier.stem.split()[0]}-{supplier.trade.split()[0]}".lower()
    return {
        "name": name.upper() if rng.random() < 0.2 else name,
        "street": worn(f"{place.street} {rng.choice((place.road, _ROADS[place.road]))}", 0.12, 0.08),
        "city": worn(place.city, 0.03, 0.03),
        "postcode": worn(place.postcode, 0.04, 0.1),
        "phone": worn(rng.choice((supplier.phone, f"+44 {supplier.phone[1:]}")), 0.04, 0.4, "0000000000"),
        "email": worn(f"{rng.choice(('info', 'info', 'accounts'))}@{domain}.example", 0.03, 0.55, "N/A"),
        "vat_number": worn(supplier.vat, 0.02, 0.6, "TBD"),
        "updated_at": (date(2019, 1, 1) + timedelta(days=rng.randrange(2400))).isoformat(),
    }
