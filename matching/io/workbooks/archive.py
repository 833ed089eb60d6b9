"""The zip archive of XML parts in which an xlsx or ods workbook is stored."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from matching.io.given_file import Given

_BYTES_IN_AN_ELEMENT = 100


class Archive:
    def __init__(self, given: Given) -> None:
        self._given, self._zip = given, ZipFile(io.BytesIO(given.data))
        given.check_unpacked(sum(entry.file_size for entry in self._zip.infolist()))
        self.paths = self._zip.namelist()

    def elements(self, path: str, *names: str) -> Iterator[Element]:
        """Yield a part's elements of these names, each emptied after use so that a sheet is never in memory whole."""
        ends, freed = tuple(f"}}{name}" for name in names), 0
        with self._zip.open(path) as file:
            for count, (_, element) in enumerate(iterparse(file), 1):
                if element.tag.endswith(ends):
                    yield element
                    freed += len(list(element.iter())) - 1
                    element.clear()
                if count % 10_000 == 0:
                    self._given.check_unpacked((count - freed) * _BYTES_IN_AN_ELEMENT)
