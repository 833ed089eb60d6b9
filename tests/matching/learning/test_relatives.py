"""Small files of people who live together, and of accounts that look alike, under proposed rules."""

import pytest

import matching
from tests.matching.examples import entities, frame


def merged(text, **how):
    """The groups of ids that were merged."""
    groups = {}
    for key, entity in entities(matching.match(frame(text), id_column="id", **how)).items():
        groups.setdefault(entity, []).append(key)
    return sorted(" ".join(sorted(keys)) for keys in groups.values() if len(keys) > 1)


@pytest.mark.parametrize("header", ["born", "c2"])
def test_a_year_of_birth_tells_a_father_from_his_son(header):
    assert merged(f"""
        id,name,{header},address,phone
        father,George Pratt,1948,4 Elm St,212-555-8812
        son,George Pratt,1976,4 Elm St,212-555-8812
        a1,Edith Kane,1960,19 Oak Ave,312-555-1209
        a2,Edith Kane,1960,19 Oak Avenue,(312) 555 1209
        b,Simon Roe,1985,8 Bay Rd,415-555-7730
    """) == ["a1 a2"]


def test_a_second_surname_under_any_header_tells_a_father_from_his_son():
    assert not merged("""
        id,c1,c2,c3,c4,c5
        father,Antonio,Navarro,Gil,Avenida del Puerto 41,+34 655 120 938
        son,Antonio,Navarro,Serrano,Avenida del Puerto 41,+34 655 120 938
        a,Francisca,García,Ruiz,Calle Mayor 3,+34 612 334 871
        b,Carmen,Ortega,Vidal,Calle Sol 9,+34 699 871 203
    """)


def test_dummy_customers_among_people_merge_with_nothing():
    assert merged("""
        id,name,address,phone
        w1,Walk-in Customer,1 Store Road,212-555-8812
        w2,Walk-in Customer,1 Store Road,212-555-8812
        d1,J Divers,9 Weir Lane,617-555-3000
        d2,J Divers,9 Weir Lane,617-555-3000
        a,Edith Kane,19 Oak Ave,312-555-1209
        b,Simon Roe,8 Bay Rd,415-555-7730
        c,Lucy Bell,2 Hill Rd,617-555-0148
    """) == ["d1 d2"]


def test_a_few_tax_numbers_under_their_local_name_keep_namesakes_apart():
    assert not merged("""
        id,Контрагент,ИНН,Адрес
        a,ООО Стройинвест,7736050003,пр. Ленина 1
        b,ООО Стройинвест,7702070139,пр. Ленина 1
        c,ЗАО Вектор,7707083893,ул. Тверская 10
    """)
