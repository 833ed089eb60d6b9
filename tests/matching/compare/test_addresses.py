import pytest

from matching.compare import CONFLICT, EQUAL, PARTIAL, SLIP, UNLIKE, UNSTATED, VARIANT
from tests.matching.compare.graded import grades_of
from tests.matching.examples import groups, run


@pytest.mark.parametrize(
    ("one", "other", "street", "house", "flat"),
    [
        ("14 Quay Street", "14 Quay St, Leeds", EQUAL, EQUAL, UNSTATED),
        ("12 rue Victor Hugo", "12 rue Victor Hugo Lyon", EQUAL, EQUAL, UNSTATED),
        ("Königstraße 5", "KOENIGSTR. 5, 70173 Stuttgart", VARIANT, EQUAL, UNSTATED),
        ("ul. Długa 8", "Długa 8", VARIANT, EQUAL, UNSTATED),
        ("14 Quay Street", "41 Quay Street", EQUAL, CONFLICT, UNSTATED),
        ("14 Harbour Street", "14 Harbuor Street", SLIP, EQUAL, UNSTATED),
        ("14 Quay Street", "14 Quay Road", CONFLICT, EQUAL, UNSTATED),
        ("14 N Main St", "14 S Main St", CONFLICT, EQUAL, UNSTATED),
        ("14 W 45th St", "14 W 46th St", CONFLICT, EQUAL, UNSTATED),
        ("14 Quay Street", "14 Mill Lane", UNLIKE, EQUAL, UNSTATED),
        ("14A Quay Street", "14B Quay Street", EQUAL, EQUAL, CONFLICT),
        ("14A Quay Street", "14 Quay Street", EQUAL, PARTIAL, UNSTATED),
        ("Flat 2, 9 Quay Street", "2/9 Quay Street", EQUAL, EQUAL, EQUAL),
        ("Flat 12, 9 Quay Street", "9 Quay Street Apt 21", EQUAL, EQUAL, CONFLICT),
        ("9 Quay St, Floor 2, Suite 5", "9 Quay St, Suite 5", EQUAL, EQUAL, PARTIAL),
        ("Calle Luna 9, Piso 2, Puerta 3", "Calle Luna 9, Piso 3, Puerta 2", EQUAL, EQUAL, CONFLICT),
        ("PO Box 7", "14 Quay Street", UNSTATED, UNSTATED, UNSTATED),
        ("PO Box 7", "Postfach 8", EQUAL, CONFLICT, UNSTATED),
    ],
)
def test_streets_are_graded_part_by_part(one, other, street, house, flat):
    grades = grades_of("street", one, other)
    assert (grades["street"], grades["house"], grades["flat"]) == (street, house, flat)


def test_postcodes_inside_addresses_are_graded():
    assert grades_of("street", "9 Quay St, LS1 4AB", "9 Quay St, M3 7XY")["postcode"] == CONFLICT


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("02134", "2134.0", EQUAL),
        ("LS1 4AB", "LS1 4BA", SLIP),
        ("LS1", "LS1 4AB", PARTIAL),
        ("10115", "80331", CONFLICT),
    ],
)
def test_postcodes_are_graded(one, other, expected):
    assert grades_of("postcode", one, other) == {"postcode": expected}


# A degree of latitude is 111 km.
@pytest.mark.parametrize(
    ("north", "expected"),
    [(0.0004, EQUAL), (0.008, VARIANT), (0.08, PARTIAL), (0.4, SLIP), (2.6, UNLIKE), (2.8, CONFLICT)],
)
def test_places_are_graded_by_distance(north, expected):
    assert grades_of("coordinates", "40; 10", f"{40 + north}; 10") == {"place": expected}


def test_a_written_rule_compares_places_in_metres():
    # At 60° north a degree of longitude is 55.6 km, so these are 167 m and then 556 m apart, across the date line.
    records = "id,lat,lon / 1,60,179.999 / 2,60,-179.998 / 3,60,-179.988"
    fields = {"place": {"type": "coordinates", "columns": ["lat", "lon"]}}
    result = run(records, "compare: [{field: place, method: geo_distance, max_distance: 200}]", fields=fields)
    assert groups(result) == "1 2 | 3"
