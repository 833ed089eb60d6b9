from uuid import uuid4

import pytest


@pytest.fixture(scope="session")
def s3_server():
    from tests.stewardship.storage.s3_server import S3Server

    with S3Server() as server:
        yield server


@pytest.fixture
def install(settings):
    """Gives a function that makes the storage that of an installation, as a new process would find it."""

    def use(**options):
        default = settings.STORAGES["default"]
        settings.STORAGES = settings.STORAGES | {"default": default | {"OPTIONS": default["OPTIONS"] | options}}

    return use


@pytest.fixture
def bucket(s3_server, install):
    """The application is on a new bucket. Gives all of it, as another program sees it."""
    from storages.backends.s3 import S3Storage

    with s3_server.in_use():
        whole = S3Storage(bucket_name=f"shared-{uuid4().hex}")
        whole.bucket.create()
        install(backend="stewardship.storage.bucket.BucketStorage", options={"bucket_name": whole.bucket_name})
        yield whole


@pytest.fixture
def disk(storage):
    """All of the folder that the application is on, as another program sees it."""
    from django.core.files.storage import FileSystemStorage

    return FileSystemStorage(storage.parent, allow_overwrite=True)
