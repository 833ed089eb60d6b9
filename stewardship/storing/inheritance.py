"""The files that the first release wrote at the top of the storage, where other programs may keep theirs too."""

import re
from collections.abc import Iterable

_FOLDER = re.compile(r"runs/\d+(/outputs|/work(/scores-(\d+|all))?)?|joins/\d+(/\d+)?")
_FILE = re.compile(
    r"""
    (   uploads/[0-9a-f]{32}
    | ( runs/\d+/outputs/\d+
      | runs/\d+/work/scores-(\d+|all)/(kept|sample|counts)
      | runs/\d+/work/(ids|values|standard|pass|plan|change|left|entity-ids|search|lessons)
      | runs/\d+/work/(group|pairs|reasons|survivors|picks)
      | joins/\d+/\d+/(unique|multi|unmatched)
      ) (-\d+)? \.parquet
    ) (\.[0-9a-f]{32}\.part)?
    """,
    re.VERBOSE,
)


class Inheritance:
    """A path is ours if the database named its upload, run or join at the upgrade, and the release wrote such names."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = frozenset(paths)
        self._tops = {path.partition("/")[0] for path in self._paths}

    def has_file(self, path: str) -> bool:
        return self._was_named(path) and bool(_FILE.fullmatch(path))

    def has_folder(self, path: str) -> bool:
        return self._was_named(path) and bool(_FOLDER.fullmatch(path))

    def reaches_into(self, folder: str) -> bool:
        return folder in self._tops or self.has_folder(folder)

    def _was_named(self, path: str) -> bool:
        return "/".join(path.split("/")[:2]) in self._paths
