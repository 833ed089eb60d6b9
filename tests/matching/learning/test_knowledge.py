"""What proposed rules make of the pairs that a steward knows at sight, alone and among hundreds of other records.

The ids of a pair are its name with 1 and 2.
"""

from functools import cache

import polars as pl
import pytest

import matching
from tests.matching.examples import entities, frame
from tests.matching.learning.invented import Inventor, companies, households

PEOPLE = frame("""
    id,first_name,last_name,born,street,city,postcode,phone,email
    couple1,Paul,Ashdown,,14 Weir Lane,Ludlow,31207,415-730-2281,ashdowns@post.example
    couple2,Paula,Ashdown,,14 Weir Lane,Ludlow,31207,415-730-2281,ashdowns@post.example
    twins1,Kristen,Okafor,1994-06-17,82 Fell Road,Kendal,52814,628-204-9937,
    twins2,Kirsty,Okafor,1994-06-17,82 Fell Road,Kendal,52814,628-204-9937,
    generations1,Walter,Brandreth Jr,,5 Cooper Street,Thirsk,77430,312-648-0175,
    generations2,Walter,Brandreth Sr,,5 Cooper Street,Thirsk,77430,312-648-0175,
    namesakes1,Hugo,Pellerin,1951-02-09,63 Mill Road,Alnwick,40926,509-371-8842,
    namesakes2,Hugo,Pellerin,1983-11-24,63 Mill Road,Alnwick,40926,509-371-8842,
    mover1,Miriam,Szalai,1976-09-03,27 Orchard Road,Frome,68153,773-915-4406,
    mover2,Miriam,Szalai,1976-09-03,110 Harbour Street,Whitby,23591,206-487-3319,
    strangers1,Olive,Dunmore,,21 Beck Lane,Settle,57380,718-460-2953,
    strangers2,Felix,Dunmore,,75 Kiln Road,Settle,57316,929-175-8064,
    mailbox1,Ingrid,Tolvanen,,9 Glebe Road,Bakewell,85062,917-263-5508,ingrid.t71@post.example
    mailbox2,Ingrid,Marsh,,48 Castle Street,Rye,94718,347-852-6690,ingrid.t71@post.example
    nickname1,Robert,Quennell,1968-04-12,36 Abbey Road,Ripon,29645,646-539-7723,rquennell@post.example
    nickname2,Bob,Quennell,1968-04-12,36 Abbey Rd,Ripon,29645,(646) 539 7723,rquennell@post.example
""")
COMPANIES = frame("""
    id,company,street,city,postcode,phone,vat_number
    sisters1,Harrowgate Logistics North Ltd,3 Dock Street,Goole,31207,415-730-2281,
    sisters2,Harrowgate Logistics South Ltd,3 Dock Street,Goole,31207,415-730-2281,
    funds1,Aldermoor Property Fund A Ltd,71 King Street,Leeds,52814,628-204-9937,
    funds2,Aldermoor Property Fund B Ltd,71 King Street,Leeds,52814,628-204-9937,
    holding1,Penhallow Marine Ltd,18 Quay Street,Truro,77430,312-648-0175,
    holding2,Penhallow Marine Holdings Ltd,18 Quay Street,Truro,77430,312-648-0175,
    branches1,Tillingham Bakeries Ltd,40 Market Street,Maldon,40926,509-371-8842,GB731904628
    branches2,Tillingham Bakeries Ltd,207 London Road,Ipswich,68153,773-915-4406,GB731904628
    taxed1,Corvane Tooling Ltd,55 Forge Street,Dudley,85062,917-263-5508,GB284617093
    taxed2,Corvane Tooling Ltd,55 Forge Street,Dudley,85062,917-263-5508,GB950372841
    renamed1,Wexcombe Dairies Ltd,12 Pound Street,Devizes,23591,206-487-3319,GB618250937
    renamed2,Greenacre Produce Ltd,94 Station Road,Yeovil,94718,347-852-6690,GB 618 2509 37
    dummies1,One-time vendor,,Leeds,52814,,
    dummies2,ONE TIME VENDOR,,Leeds,52814,,
    street_slip1,Orlingbury Castings Ltd,29 Foundry Street,Corby,61548,831-907-2264,GB562081739
    street_slip2,Orlingbury Castings Ltd,29 Foundry Treet,Corby,61548,831-907-2264,GB562081739
    two_shops1,Maplebeck Pharmacy Ltd,8 Bridge Street,Newark,18476,564-820-1937,GB827406513
    two_shops2,Maplebeck Pharmacy Ltd,310 Bridge Street,Newark,18476,564-820-1937,GB827406513
    spelling1,Ravensworth Engineering Limited,6 Canal Street,Selby,29645,646-539-7723,GB473829165
    spelling2,RAVENSWORTH ENGINEERING LTD.,6 Canal St,Selby,29645,(646) 539 7723,473829165
""")
ADDRESSES = frame("""
    id,street,city,postcode
    flats1,"Flat 3, 22 Linden Road",Bedford,31207
    flats2,"Flat 8, 22 Linden Road",Bedford,31207
    houses1,114 Sandpiper Road,Margate,52814
    houses2,116 Sandpiper Road,Margate,52814
    short1,57 Tanners Street,Faversham,77430
    short2,57 TANNERS ST.,Faversham,77430
""")
PRODUCTS = frame("""
    id,product,brand
    sizes1,Extra virgin olive oil cold pressed 500 ml,Valdoro
    sizes2,Extra virgin olive oil cold pressed 750 ml,Valdoro
    models1,Cordless hammer drill HD-4210 with case,Brauner
    models2,Cordless hammer drill HD-4270 with case,Brauner
    case1,Stainless steel kettle KT-88 1.7 l,Hestia
    case2,"STAINLESS STEEL KETTLE, KT-88, 1.7 L",Hestia
""")


def products(count):
    invent = Inventor(3)
    word, brand = invent.words(count), invent.words(30)
    things = [{"product": f"{word()} {word()} {word()} {invent.digits(2)}0 ml", "brand": brand()} for _ in range(count)]
    return invent.frame(things, (1, 1, 2))


FILES = {
    "people": (PEOPLE, households(150)),
    "companies": (COMPANIES, companies(250)),
    "addresses": (ADDRESSES, companies(250, typos=0)),
    "products": (PRODUCTS, products(250)),
}
at_any_size = pytest.mark.parametrize("size", ["alone", "among others"])


@cache
def matched(kind, size, entity=None):
    known, others = FILES[kind]
    records = known if size == "alone" else pl.concat([known, others], how="diagonal").select(known.columns)
    return matching.match(records.fill_null(""), id_column="id", entity=entity)


def outcome(result, pair):
    entity = entities(result)
    both = {entity[f"{pair}1"], entity[f"{pair}2"]}
    asked = [{entity[left], entity[right]} for left, right in result.review["left_key", "right_key"].rows()]
    return "merged" if len(both) == 1 else "offered" if both in asked else "apart"


@at_any_size
@pytest.mark.parametrize(
    ("kind", "pair"),
    [
        *(("people", pair) for pair in ("couple", "twins", "generations", "namesakes")),
        *(("companies", pair) for pair in ("sisters", "funds", "holding", "branches", "two_shops", "dummies")),
        *(("addresses", pair) for pair in ("flats", "houses")),
        *(("products", pair) for pair in ("sizes", "models")),
    ],
)
def test_look_alikes_are_not_merged(kind, pair, size):
    assert outcome(matched(kind, size), pair) != "merged"


@at_any_size
@pytest.mark.parametrize(
    ("kind", "pair"),
    [
        ("people", "nickname"),
        ("addresses", "short"),
        ("products", "case"),
        *(("companies", pair) for pair in ("spelling", "street_slip")),
    ],
)
def test_two_ways_of_writing_one_thing_are_merged(kind, pair, size):
    assert outcome(matched(kind, size), pair) == "merged"


@at_any_size
@pytest.mark.parametrize(("kind", "pair"), [("people", "mover"), ("people", "mailbox"), ("companies", "renamed")])
def test_a_mover_and_a_shared_rare_id_are_at_least_offered(kind, pair, size):
    assert outcome(matched(kind, size), pair) != "apart"


@at_any_size
def test_another_tax_id_sends_an_otherwise_sure_pair_to_review(size):
    assert outcome(matched("companies", size), "taxed") == "offered"


@at_any_size
def test_a_household_takes_in_those_who_live_together_but_not_all_of_one_surname(size):
    result = matched("people", size, "household")
    assert {outcome(result, pair) for pair in ("couple", "twins", "generations", "namesakes")} == {"merged"}
    assert outcome(result, "strangers") != "merged"


@at_any_size
def test_a_legal_entity_takes_in_its_branches_but_not_its_sisters(size):
    result = matched("companies", size, "legal_entity")
    assert outcome(result, "branches") == "merged"
    assert "merged" not in {outcome(result, pair) for pair in ("sisters", "funds", "holding", "taxed", "dummies")}


def test_a_kind_of_entity_that_the_records_cannot_be_is_refused():
    with pytest.raises(matching.InputError, match="not 'household'"):
        matching.match(COMPANIES, id_column="id", entity="household")


def test_dummy_accounts_merge_with_nothing_even_as_exact_copies():
    dummies = pl.concat([COMPANIES.filter(id="dummies1").with_columns(id=pl.lit(f"d{at}")) for at in range(5)])
    entity = entities(matching.match(pl.concat([COMPANIES, dummies]), id_column="id"))
    assert len({entity[key] for key in [*dummies["id"], "dummies1", "dummies2"]}) == 7


def iban(account):
    """By ISO 13616, in which DE is 1314."""
    return f"DE{98 - int(f'{account}131400') % 97:02}{account}"


def test_an_account_that_many_share_does_not_count_as_one_of_their_own_does():
    firms, invent = companies(300, copies=(1,), typos=0, blanks=0).drop("entity", "vat_number"), Inventor(5)
    factor = iban(invent.digits(18))
    firms = firms.with_columns(iban=pl.Series([factor if at < 40 else iban(invent.digits(18)) for at in range(300)]))
    copies = firms[[0, 299]].with_columns(id=pl.Series(["factored", "its own"]), phone=pl.lit(""))
    result = matching.match(pl.concat([firms, copies]), id_column="id")
    assert len({entities(result)[key] for key in firms["id"]}) == 300
    clients = firms["id"].head(40).to_list()
    assert result.review.filter(pl.col("left_key").is_in(clients), pl.col("right_key").is_in(clients)).is_empty()
    part = dict(result.pairs["right_key", "part.iban"].rows())
    assert part["factored"] < part["its own"] / 2


def test_the_one_duplicate_in_a_clean_file_is_merged():
    firms = companies(300, copies=(1,), typos=0, blanks=0).drop("entity")
    copy = firms.head(1).with_columns(id=pl.lit("copy"), phone=pl.lit(""))
    result = matching.match(pl.concat([firms, copy]), id_column="id")
    assert result.pairs["left_key", "right_key", "band"].rows() == [("r0", "copy", "merge")], result.pairs["score"]
