"""This installation's part of a folder or a bucket that others may use too."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import IO, Any, cast

from django.core.files.base import File
from django.core.files.storage import Storage, storages
from django.utils.module_loading import import_string

from stewardship.storage.backends import DiskStorage, StorageError, UnreadableFile
from stewardship.storage.models import Installation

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
    """The files that the first release wrote at the top of the storage, where other programs may keep theirs too.

    A path is ours if the database named its upload, run or join at the upgrade, and the release wrote such names.
    """

    def __init__(self, paths: Iterable[str]) -> None:
        self._paths = frozenset(paths)
        self.tops = {path.partition("/")[0] for path in self._paths}

    def has_file(self, path: str) -> bool:
        return self._was_named(path) and bool(_FILE.fullmatch(path))

    def has_folder(self, path: str) -> bool:
        return self._was_named(path) and bool(_FOLDER.fullmatch(path))

    def reaches_into(self, folder: str) -> bool:
        return folder in self.tops or self.has_folder(folder)

    def _was_named(self, path: str) -> bool:
        return "/".join(path.split("/")[:2]) in self._paths


class PrefixedStorage(Storage):
    """A storage that writes under the installation's prefix, and reaches nothing else but its inherited files.

    Whatever the backend, a fault is a `StorageError`.
    """

    def __init__(self, backend: str, options: Mapping[str, Any], installation: Installation | None = None) -> None:
        installation = installation or Installation.objects.get()
        self._backend: Storage = import_string(backend)(**options)
        self._prefix, self._inheritance = installation.prefix, Inheritance(installation.inherited)

    def save(self, name: str | None, content: IO[Any], max_length: int | None = None) -> str:
        assert name
        with _faults(name):
            self._backend.save(self._own(name), content)
        return name

    def open(self, name: str, mode: str = "rb") -> "File[Any]":
        with _faults(name):
            return self._backend.open(self._place_of(name), mode)

    def exists(self, name: str) -> bool:
        with _faults(name):
            return self._backend.exists(self._place_of(name))

    def size(self, name: str) -> int:
        with _faults(name):
            return self._backend.size(self._place_of(name))

    def get_modified_time(self, name: str) -> datetime:
        with _faults(name):
            return self._backend.get_modified_time(self._place_of(name))

    def path(self, name: str) -> str:
        return self._backend.path(self._place_of(name))

    def listdir(self, path: str) -> tuple[list[str], list[str]]:
        """The folders and files in a folder. One that does not exist is empty, as in a bucket."""
        with _faults(path):
            folders, files = map(set, self._contents(self._own(path)))
            if self._inheritance.reaches_into(path):
                shared_folders, shared_files = self._contents(path)
                folders |= {name for name in shared_folders if self._inheritance.has_folder(f"{path}/{name}")}
                files |= {name for name in shared_files if self._inheritance.has_file(f"{path}/{name}")}
        return sorted(folders), sorted(files)

    def stamps(self) -> dict[str, str]:
        """Each finished file of the installation, with a text that changes when it is written again."""
        backend: Any = self._backend
        with _faults(self._prefix):
            shared = (one for top in self._inheritance.tops for one in backend.stamps(top).items())
            found = {path: stamp for path, stamp in shared if self._inheritance.has_file(path)}
            found |= {path.removeprefix(self._own("")): stamp for path, stamp in backend.stamps(self._prefix).items()}
        return {name: stamp for name, stamp in found.items() if not name.endswith(".part")}

    def delete(self, name: str) -> None:
        with _faults(name):
            if self._inheritance.has_file(name):
                self._backend.delete(name)
            self._backend.delete(self._own(name))

    def delete_if_empty(self, folder: str) -> None:
        """Remove an empty folder on a disk. In a bucket, an object with its name would be someone else's."""
        if isinstance(self._backend, DiskStorage):
            self._backend.delete_if_empty(self._own(folder))
            if self._inheritance.has_folder(folder):
                self._backend.delete_if_empty(folder)

    def _own(self, name: str) -> str:
        return f"{self._prefix}/{name}"

    def _place_of(self, name: str) -> str:
        """A file's path in the backend. An inherited file that has been written again is under the prefix."""
        is_inherited = self._inheritance.has_file(name) and not self._backend.exists(self._own(name))
        return name if is_inherited else self._own(name)

    def _contents(self, path: str) -> tuple[list[str], list[str]]:
        try:
            return self._backend.listdir(path)
        except FileNotFoundError:
            return [], []


def own_storage() -> PrefixedStorage:
    """The default storage. Its first use queries the database, so get it before handing work to threads."""
    return cast(PrefixedStorage, storages["default"])


@contextmanager
def _faults(name: str) -> Iterator[None]:
    """Turn the system's errors into `StorageError`, since their messages name paths on the server."""
    try:
        yield
    except StorageError:
        raise
    except FileNotFoundError as error:
        raise UnreadableFile(f"{name} is missing") from error
    except OSError as error:
        raise StorageError(error.strerror or f"the folder of {name} cannot be made") from error
