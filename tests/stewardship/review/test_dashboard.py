import pytest

from tests.stewardship.scene import text

# 1, 2 and 3 are a group of two doubtful pairs. The others are two pairs.
SUPPLIERS = """id,name,street,city,phone
1,Tilney Foods,4 Mill Lane,York,01904 496011
2,Tilney Foods,4 Mill Lane,York,01904 496012
3,Tilney Farms,4 Mill Lane,York,01904 496012
5,Oakes Timber,9 Dock Road,Hull,01482 496000
6,Oakes Joinery,9 Dock Road,Hull,01482 496000
7,Vance Medical,1 High Street,Bath,01225 496777
8,Vance Dental,1 High Street,Bath,01225 496777
"""


@pytest.mark.services
@pytest.mark.parametrize(("workflow", "days"), [({}, 2), ({"needs_validation": "on"}, 4), ({"double_percent": 100}, 3)])
def test_the_days_to_finish_count_a_group_without_its_pairs_and_each_answer_that_a_task_takes(scene, workflow, days):
    scene.matched_copy(SUPPLIERS).decide("7", "8", "distinct")
    scene.configure(**workflow)
    page = text(scene.owner.get(scene.url("dashboard")))
    assert "Waiting 4" in page and "Answers a working day 1" in page
    assert f"Working days to finish {days}" in page
