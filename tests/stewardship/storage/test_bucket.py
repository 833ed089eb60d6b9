import io
from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from stewardship.jobs.models import Step
from stewardship.jobs.scheduler import sweep_steps
from stewardship.storage.backends import StorageError, UnreadableFile
from tests.stewardship.api.caller import Caller
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.scene import text, work


def upload():
    return SimpleUploadedFile("erp.csv", SUPPLIERS.encode())


def wait_for_the_sweep():
    Step.objects.update(seen_at=timezone.now() - timedelta(hours=1))
    sweep_steps()
    work()


def test_every_operation_fails_with_a_reason_that_names_no_host_or_account(bucket, s3_server):
    name = default_storage.save("uploads/one", io.BytesIO(b"id"))
    operations = [getattr(default_storage, one) for one in ("open", "exists", "size", "listdir", "delete")]
    operations += [default_storage.get_modified_time, lambda name: default_storage.save(name, io.BytesIO(b"id"))]
    for status, reason in ((403, r"S3 answered (403|AccessDenied)"), (None, r"S3 could not be reached \(\w+\)")):
        for operation in operations:
            with s3_server.failing(status, "AccessDenied"), pytest.raises(StorageError, match=f"^{reason}$"):
                operation(name)
    with s3_server.failing(methods=["GET"]), pytest.raises(StorageError, match="SlowDown"):
        default_storage.open(name)
    with pytest.raises(UnreadableFile, match=r"^uploads/other is missing$"):
        default_storage.open("uploads/other")


def test_pages_and_the_api_answer_503_and_keep_nothing(scene, bucket, s3_server):
    output = scene.matched().url("output", 1, "suspect_pairs")
    reason = "The file storage could not be used: S3 answered SlowDown."
    with s3_server.failing(methods=["GET", "PUT"]):
        for page in (scene.owner.get(output), scene.owner.post(scene.url("sources"), {"tables": upload()})):
            assert page.status_code == 503
            assert reason in text(page)
        api = Caller(scene.owner.user, scene.campaign)
        assert api.upload(503, file=upload(), source="erp", key="id") == {"detail": reason}
    assert scene.campaign.loads.count() == 1


def test_a_load_and_a_run_outlast_an_outage(scene, bucket, s3_server):
    scene.use(RULES)
    Caller(scene.owner.user, scene.campaign).upload(file=upload(), source="erp", key="id")
    with s3_server.failing(None):
        work()
    wait_for_the_sweep()
    with s3_server.failing(methods=["PUT"]):
        run = scene.run()
        wait_for_the_sweep()
    wait_for_the_sweep()
    assert list(Step.objects.filter(attempt__gt=1).order_by("pk").values_list("kind", "attempt")) == [
        ("store", 2),
        ("standardise", 3),
    ]
    run.job.refresh_from_db()
    assert (run.job.state, scene.groups()) == ("done", ["1+2"])
