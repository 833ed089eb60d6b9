"""The file storage, on a disk or in an S3 bucket, with one error for the faults of both."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any
from uuid import uuid4

from boto3.exceptions import Boto3Error  # type: ignore[import-untyped]
from botocore.config import Config  # type: ignore[import-untyped]
from botocore.exceptions import BotoCoreError, ClientError  # type: ignore[import-untyped]
from django.core.files.base import File
from django.core.files.storage import FileSystemStorage
from s3transfer.exceptions import RetriesExceededError  # type: ignore[import-untyped]
from storages.backends.s3 import S3Storage  # type: ignore[import-untyped]

DRAFT_SUFFIX = r"(\.[0-9a-f]{32}\.part)?"
"""A pattern for the end of a file's name, which it has until it is whole."""


class StorageError(OSError):
    """A file cannot be written or read. The message is the reason, fit to be shown to any user."""


class UnreadableFile(StorageError):
    """The storage answers, but the file is missing, damaged or too new, so trying again cannot help."""


class DiskStorage(FileSystemStorage):
    """A file appears whole or not at all, as it does in S3, whatever happens to its writer or to the power."""

    def _save(self, name: str, content: "File[Any]") -> str:
        draft = f"{name}.{uuid4().hex}.part"
        try:
            super()._save(draft, content)  # type: ignore[misc]
            _flush(Path(self.path(draft)))
            _flush(Path(self.path(draft)).replace(self.path(name)).parent)
        except OSError:
            with suppress(OSError):
                self.delete(draft)
            raise
        return name

    def delete_if_empty(self, folder: str) -> None:
        with suppress(OSError):
            Path(self.path(folder)).rmdir()


def _flush(path: Path) -> None:
    """A file's content, or a folder's names. Windows can do neither through a handle for reading."""
    if os.name == "posix":
        handle = os.open(path, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _with_storage_errors(method: Callable[..., Any]) -> Callable[..., Any]:
    """Only the fault's name is told, because boto3's messages name hosts, buckets and accounts."""

    @wraps(method)
    def call(*arguments: Any, **options: Any) -> Any:
        try:
            return method(*arguments, **options)
        except ClientError as error:
            code = error.response.get("Error", {}).get("Code")
            if code in ("404", "NoSuchKey"):
                raise FileNotFoundError from error
            raise StorageError(f"S3 answered {code}") from error
        except (BotoCoreError, Boto3Error, RetriesExceededError) as error:
            raise StorageError(f"S3 could not be reached ({type(error).__name__})") from error

    return call


class BucketStorage(S3Storage):  # type: ignore[misc]
    """Fails as a disk does, with an `OSError`, and soon enough for a page to say so."""

    def __init__(self, bucket_name: str) -> None:
        # By default boto3 waits a minute for each of five tries.
        patience = Config(connect_timeout=5, read_timeout=30, retries={"mode": "standard"})
        super().__init__(bucket_name=bucket_name, client_config=patience)

    @_with_storage_errors
    def open(self, name: str, mode: str = "rb") -> Any:
        """Downloads the file at once, so that no fault is left for whoever reads it."""
        return super().open(name, mode).open()

    save = _with_storage_errors(S3Storage.save)
    exists = _with_storage_errors(S3Storage.exists)
    size = _with_storage_errors(S3Storage.size)
    get_modified_time = _with_storage_errors(S3Storage.get_modified_time)
    listdir = _with_storage_errors(S3Storage.listdir)
    delete = _with_storage_errors(S3Storage.delete)
