from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from stewardship.jobs.models import State, Step
from stewardship.jobs.scheduler import end_job, start_job


def scrape(token="sesame"):
    return Client().get("/metrics", headers={"Authorization": f"Bearer {token}"})


def test_metrics_need_their_own_token(scene, settings):
    assert scrape("").status_code == 401
    settings.METRICS_TOKEN = "sesame"
    assert [scrape(token).status_code for token in ("", "sésame", "sesame")] == [401, 401, 200]
    assert scene.owner.get("/metrics").status_code == 401


@pytest.mark.services
def test_they_tell_the_queue_the_steps_the_failures_and_the_last_good_run(matched, settings):
    settings.METRICS_TOKEN, now = "sesame", timezone.now()
    matched.campaign.runs.update(published_at=now - timedelta(days=3))
    Step.objects.update(started_at=now - timedelta(seconds=7), ended_at=now)
    Step.objects.filter(kind="store").update(ended_at=now - timedelta(hours=25))
    matched.owner.post(matched.url("start-run"))
    end_job(matched.campaign.runs.latest("pk").job, State.FAILED)
    start_job("another", ["first", "second", "third"])

    families = text_string_to_metric_families(scrape().content.decode())
    samples = [sample for family in families for sample in family.samples]
    found = {" ".join([one.name.removeprefix("stewardship_"), *one.labels.values()]): one.value for one in samples}
    assert [found[f"queue_steps {state}"] for state in ("waiting", "queued", "running")] == [2, 1, 0]
    assert [found[f"recent_failed_jobs {job}"] for job in ("run", "load", "other")] == [1, 0, 0]
    assert (found["recent_steps publish"], found["recent_step_seconds publish"]) == (1, 7)
    assert found["recent_longest_step_seconds publish"] == 7 and "recent_steps store" not in found
    assert found[f"last_good_run_age_seconds {matched.campaign.pk}"] // 86_400 == 3
    assert found["campaigns_behind"] == 0 and found["oldest_job_age_seconds"] > 0
