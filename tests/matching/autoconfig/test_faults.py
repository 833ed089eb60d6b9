"""Kinds of records that trip matchers, alone and among many others. Rows of one letter are the same thing."""

from itertools import combinations

import polars as pl
import pytest

import matching
from tests.matching.examples import entities, frame
from tests.matching.learning.invented import companies, households

COMPANY = "is,company,street,city,postcode,phone,vat_number"
PERSON = "is,first_name,last_name,born,street,city,postcode,phone"
FAULTS = {
    "different tax numbers": f"""{COMPANY}
        A,Wexham Castings Ltd,8 Forge Street,Derby,40112,,GB550128734
        B,Wexham Castings Ltd,8 Forge Street,Derby,40112,,GB918460253
        A,Wexham Castings Limited,8 Forge St,Derby,40112,,GB 550 1287 34""",
    "numbered funds": f"""{COMPANY}
        A,Larch Income Trust IV LP,61 Canal Street,Albany,12207,,
        B,Larch Income Trust V LP,61 Canal Street,Albany,12207,,
        A,"Larch Income Trust IV, L.P.",61 Canal St,Albany,12207,,
        C,Depot 12 Ltd,3 Wharf Street,Hull,55120,,
        D,Depot 13 Ltd,3 Wharf Street,Hull,55120,,""",
    "one word apart": f"""{COMPANY}
        A,Brindle North Holdings Ltd,5 Abbey Street,Bath,31007,,
        B,Brindle South Holdings Ltd,5 Abbey Street,Bath,31007,,
        C,A-B-C Company,77 Dock Street,Dover,62001,,
        D,X-Y-Z Company,77 Dock Street,Dover,62001,,""",
    "placeholders": f"""{COMPANY}
        A,Yardley Glass Ltd,,Ely,,0000000000,N/A
        B,Quinn Bakery Ltd,,Ely,,0000000000,N/A
        C,Upton Cables Ltd,,Ely,,999-999-9999,000000000
        D,Irwin Paints Ltd,,Ely,,999-999-9999,000000000
        E,Jessop Valves Ltd,,Rye,,01797 496031,GB730184562
        E,JESSOP VALVES LIMITED,,Rye,,+44 1797 496031,GB 730 1845 62""",
    "other scripts": f"""{COMPANY}
        A,上海明远物流有限公司,南京路45号,上海,20001,,
        B,上海金桥电子有限公司,淮海路210号,上海,20002,,
        A,上海明远物流有限公司,南京路45号,上海,20001,,
        C,Weißbräu & Töchter GmbH,Mühlstraße 9,Fürth,90762,,
        C,WEISSBRAU & TOCHTER GMBH,MUHLSTRASSE 9,FURTH,90762,,""",
    "twins": f"""{PERSON}
        A,Ingrid,Solberg,2009-03-14,4 Birch Road,Leeds,70415,
        B,Magnus,Solberg,2009-03-14,4 Birch Road,Leeds,70415,
        C,Lucy,Whitlock,2001-07-30,19 Moor Road,York,80233,312-496-0145
        D,Emma,Whitlock,2001-07-30,19 Moor Road,York,80233,312-496-0145""",
    "father and son": f"""{PERSON}
        A,William,Strand Jr,1990-05-21,62 Ash Road,Leeds,70988,
        B,William,Strand Sr,1961-10-02,62 Ash Road,Leeds,70988,
        A,William,Strand Jr.,1990-05-21,62 Ash Rd,Leeds,70988,
        C,Thomas,Iveson,1955-01-19,2 Fell Road,York,80761,
        D,Thomas,Iveson,1987-08-26,2 Fell Road,York,80761,""",
    "a bare name between two people": f"""{PERSON}
        A,Rosa,Delgado,1968-04-11,30 Vine Road,Tulsa,74101,918-496-0110
        B,Rosa,Delgado,,,,,
        C,Rosa,Delgado,1997-09-25,8 Lake Road,Boise,83702,208-496-0177""",
    "a chain of near names": f"""{PERSON}
        A,Sam,Mills,1971-02-03,,Bath,,
        B,Sam,Mells,1982-04-15,,Bath,,
        C,Sam,Wells,1993-06-27,,Bath,,
        D,Sam,Walls,1964-08-09,,Bath,,
        E,Sam,Halls,1955-10-21,,Bath,,""",
}
CROWDS = {
    "alone": lambda invent: pl.DataFrame(),
    "among few": lambda invent: invent(150, seed=2),
    "among many": lambda invent: invent(900, seed=3),
    "among tidy records": lambda invent: invent(300, seed=4, typos=0.02, blanks=0.02),
    "among no duplicates": lambda invent: invent(500, seed=5).unique("entity", keep="first", maintain_order=True),
}


@pytest.mark.parametrize("crowd", CROWDS)
@pytest.mark.parametrize("fault", FAULTS)
def test_the_proposal_merges_what_is_the_same_and_nothing_else(fault, crowd):
    case = frame(FAULTS[fault]).with_row_index("id").cast(pl.String)
    others = CROWDS[crowd](companies if "company" in case.columns else households)
    records = pl.concat([case, others], how="diagonal").drop("is", "entity", strict=False)
    entity = entities(matching.match(records, id_column="id"))
    pairs = list(combinations(case["id", "is"].rows(), 2))
    merged = [(one, other) for (one, _), (other, _) in pairs if entity[one] == entity[other]]
    assert merged == [(one, other) for (one, letter), (other, same) in pairs if letter == same]
