import numpy as np
import pytest

from stewardship.storage.backends import UnreadableFile
from stewardship.storage.files import Folder

FOLDER = Folder("runs/1/work")


@pytest.mark.parametrize("place", ["disk", "bucket"])
@pytest.mark.parametrize("numbers", [[], [3, 2**63]])
def test_an_array_comes_back_and_goes_with_its_folder(request, place, numbers):
    request.getfixturevalue(place)
    FOLDER.write_array("terms", np.array(numbers, np.uint64))
    assert FOLDER.read_array("terms").tolist() == numbers
    FOLDER.delete()
    assert not FOLDER.holds_array("terms")


@pytest.mark.parametrize("size", [0, 40, 200])
def test_an_array_that_is_cut_short_is_named(storage, size):
    FOLDER.write_array("terms", np.arange(100))
    path = storage / "runs/1/work/terms.npy"
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(UnreadableFile, match=r"terms\.npy is damaged"):
        FOLDER.read_array("terms")
