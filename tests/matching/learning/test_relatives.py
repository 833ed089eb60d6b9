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


def test_a_record_without_a_given_name_may_be_anyone_of_the_household():
    assert not merged("""
        id,name,street,zip,phone,born
        a,Nora Quill,5 Dock Street,02110,617-555-7741,1980-02-27
        surname,Quill,5 Dock Street,02110,617-555-7741,
        b,Olive Brandt,40 Pine Ave,98101,206-555-4471,1966-08-15
        nameless,,40 Pine Ave,98101,206-555-4471,
        c,Harold Finch,9 Quarry Lane,04101,207-555-8812,1951-04-19
    """)


def test_a_household_is_a_surname_at_one_door_though_all_else_differs():
    families = """
        id,Vorname,Name,Straße,PLZ,Telefon,Geboren,Mail
        o1,Jürgen,Obermaier,Lindenweg 4,80331,089 4412873,14.03.1961,j.o@web.example
        o2,Jutta,Obermaier,Lindenweg 4,80331,0171 5520981,25.06.1963,jutta@gmx.example
        o3,Lena,Obermaier,Lindenweg 4,80331,,27.02.1999,
        flat2,Karl,Wendt,Hafenstr. 9 Whg 2,20359,040 3319902,19.01.1950,
        flat7,Inge,Wendt,Hafenstr. 9 Whg 7,20359,040 8810023,23.09.1979,
        house77,Ute,Sommer,Goethestr. 77,60313,069 2210987,30.05.1972,
        house12,Paul,Sommer,Goethestr. 12,60313,069 7781200,13.05.1970,
        nowhere,Tim,Sommer,,60313,,,
    """
    assert merged(families, entity="household") == ["o1 o2 o3"]
    assert not merged(families)


def test_a_legal_entity_is_a_name_with_one_number_at_any_address():
    firms = """
        id,name,street,zip,city,phone,vat
        h1,Halvorsen Marine AS,Kaigata 4,5003,Bergen,+47 55 21 90 10,NO974760673
        h2,Halvorsen Marine AS,Strandveien 80,9006,Tromsø,+47 77 60 12 44,NO974760673
        h3,HALVORSEN MARINE,Storgata 2,0155,Oslo,+47 22 10 88 31,NO974760673
        parent,Halvorsen Marine Holding AS,Kaigata 4,5003,Bergen,+47 55 21 90 10,NO974760673
        t1,City Taxi AS,Torget 1,7010,Trondheim,+47 73 50 11 02,NO923609016
        t2,City Taxi AS,Havnegata 9,4005,Stavanger,+47 51 90 33 71,NO982463718
    """
    assert merged(firms, entity="legal_entity") == ["h1 h2 h3"]
    assert not merged(firms)


def test_a_list_of_contacts_is_matched_for_its_people_if_one_entity_is_a_person():
    contacts = """
        id,Company,Contact,Email,Phone,Address
        alan1,Brightwell Pumps Ltd,Alan Reeve,a.reeve@brightwell.example,0121 496 0311,4 Forge Lane
        alan2,Brightwell Pumps Limited,Alan Reeve,a.reeve@brightwell.example,0121 496 0311,4 Forge Ln
        carol,Brightwell Pumps Ltd,Carol Dunn,c.dunn@brightwell.example,0121 496 0311,4 Forge Lane
        tessa,Oakum Marine plc,Tessa Hart,tessa@oakum.example,023 9496 0870,1 Quay Road
        ian,Pellam Foods Ltd,Ian Moss,ian@pellam.example,0117 496 0452,90 Bath Road
    """
    assert merged(contacts, entity="person") == ["alan1 alan2"]


def test_relatives_whose_surname_comes_first_and_namesakes_in_other_flats_are_not_merged():
    assert not merged("""
        id,name,address,zip,phone
        n1,Nguyen Van An,2 Lake Rd,70007,312-555-1209
        n2,Nguyen Van Binh,2 Lake Rd,70007,312-555-1209
        i1,Ramesh Iyer,15 Cliff Rd,60006,415-555-7730
        i2,Rajesh Iyer,15 Cliff Rd,60006,415-555-7730
        w1,Wei Wang,120 Main St Apt 4B,10001,
        w2,Wei Wang,120 Main St Apt 17F,10001,
        a,Ann Doyle,3 Bay Ave,30003,617-555-0148
        b,Tom Kerr,71 Hill Rd,40004,212-555-8812
    """)


def test_a_word_added_to_a_whole_company_name_needs_a_shared_number():
    assert merged("""
        id,company,address,zip,phone,vat
        m1,Marsh Farms Ltd,6 Creek Rd,50301,515-555-6161,
        m2,Marsh Farms Trucking Ltd,6 Creek Rd,50301,515-555-6161,
        k1,Keller Pumps Ltd,2 Mill Rd,97201,503-555-8080,GB731904628
        k2,Keller Hydraulic Pumps Ltd,2 Mill Rd,97201,503-555-8080,GB731904628
        a,Acme Inc,1 Elm St,60601,312-555-3321,GB284617093
    """) == ["k1 k2"]


def test_a_junior_is_not_merged_with_a_namesake_at_home_on_the_name_alone():
    assert merged("""
        id,name,address,phone
        father,Walter Finch,4 Elm St,212-555-8812
        son,Walter Finch Jr,4 Elm St,212-555-8812
        a1,Edith Kane,19 Oak Ave,312-555-1209
        a2,Edith Kane,19 Oak Avenue,(312) 555 1209
        b,Simon Roe,8 Bay Rd,415-555-7730
    """) == ["a1 a2"]


def test_a_model_with_a_further_word_or_number_is_not_merged():
    assert not merged("""
        id,article,maker
        a,Lumo Phone 13 128GB,Lumo
        b,Lumo Phone 13 mini 128GB,Lumo
        c,Relivan 200 mg tablets,Corvane
        d,Relivan 200 mg tablets 20,Corvane
        e,Garden hose 15 m,Tarnwell
    """)
