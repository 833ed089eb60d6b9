from datetime import timedelta

import pytest
from standardwebhooks import WebhookVerificationError

from stewardship.audit.models import Entry
from stewardship.campaigns.models import Campaign
from stewardship.notices import transports
from stewardship.notices.announcements import announce
from stewardship.notices.models import Delivery, Notice, Webhook
from stewardship.notices.outbox import delete_old_notices, senders
from stewardship.retention.campaigns import delete_campaign
from tests.stewardship.notices.telling import heard, tell
from tests.stewardship.scene import text, work


@pytest.fixture
def tried(admin, receiver):
    """A webhook with a test that is due."""
    made = admin.post("/webhooks", 201, url=receiver.url)
    admin.post(f"/webhooks/{made['id']}/test", 202)
    return made


def test_the_standards_library_verifies_it_until_the_secret_is_replaced(tried, admin, receiver):
    tell()
    assert [(one["type"], one["data"]) for one in receiver.verified(tried["secret"])] == [
        ("webhook.test", {"webhook": tried["id"]})
    ]
    (listed,) = admin.get(f"/webhooks/{tried['id']}/deliveries")["items"]
    assert (listed["status"], listed["outcome"], listed["attempts"]) == ("delivered", "HTTP 204", 1)

    secret = admin.post(f"/webhooks/{tried['id']}/secret")["secret"]
    receiver.requests.clear()
    admin.post(f"/webhooks/{tried['id']}/deliveries/{listed['id']}/again", 202)
    tell()
    assert len(receiver.verified(secret)) == 1
    with pytest.raises(WebhookVerificationError):
        receiver.verified(tried["secret"])


def test_it_is_tried_ten_times_with_growing_pauses_under_one_id(clock, tried, receiver, admin):
    receiver.status = 503
    for seconds in (5, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400):
        tell()
        sent = len(receiver.requests)
        clock.move(seconds=seconds - 1)
        tell()
        assert len(receiver.requests) == sent
        clock.move(seconds=1 + seconds / 10)
    tell()
    clock.move(days=2)
    tell()
    assert (len(receiver.requests), len({headers["webhook-id"] for _, headers, _ in receiver.requests})) == (10, 1)
    assert "failed HTTP 503 10 attempts" in text(admin.browser.get(f"/webhooks/{tried['id']}/"))


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_not_followed(tried, receiver, status):
    receiver.status = status
    tell()
    assert [path for path, *_ in receiver.requests] == ["/hook?token=s3cret"]
    assert Delivery.objects.get(status="pending").outcome == f"HTTP {status}, a redirect, which is not followed"


def test_a_receiver_that_is_gone_pauses_its_webhook(tried, receiver, admin):
    receiver.status = 410
    tell()
    assert Delivery.objects.get().status == "failed" and Webhook.objects.get().is_paused
    admin.post(f"/webhooks/{tried['id']}/test", 422)


def test_a_silent_receiver_is_given_up_on_and_no_other_worker_sends_meanwhile(tried, receiver, monkeypatch):
    monkeypatch.setattr(transports, "SECONDS_TO_ANSWER", 0.05)
    receiver.is_awake.clear()
    for (send,) in [senders().values(), senders().values()]:
        send()
    assert list(Delivery.objects.values_list("attempts", "outcome")) == [(1, "No answer in time")]


def test_a_webhook_hears_only_its_topics_in_its_campaign_and_each_once(scene, admin, receiver):
    admin.post("/webhooks", 201, url=receiver.url, campaign=scene.campaign.pk, topics=["failed"])
    other = Campaign.objects.create(name="Other")
    for campaign, kind in [(scene.campaign, "run.failed")] * 2 + [
        (scene.campaign, "tasks.overdue"),
        (other, "run.failed"),
    ]:
        announce(campaign, kind, 1, {"run": 1})
    tell()
    assert heard(receiver) == [("run.failed", {"campaign": scene.campaign.pk, "run": 1})]
    delete_campaign(scene.campaign, scene.owner.user)
    work()
    assert (Webhook.objects.count(), Delivery.objects.count(), Notice.objects.get().campaign) == (0, 0, other)


@pytest.mark.parametrize(
    "url", ["", "ftp://a/b", "http://", "http://a:b/", "http://a/b c", "http://u:p@a/", "http://ä/"]
)
def test_a_faulty_address_is_refused(admin, url):
    admin.post("/webhooks", 422, url=url)
    assert admin.browser.post("/webhooks/", {"url": url, "topics": "failed"}).context["form"].errors.keys() == {"url"}


def test_the_pages_add_change_and_delete_one_and_the_log_has_only_its_host(admin, receiver):
    page = admin.browser.post("/webhooks/", {"url": receiver.url, "topics": ["failed"]}, follow=True)
    made = Webhook.objects.get()
    assert made.secret in text(page)
    admin.browser.post(f"/webhooks/{made.pk}/test/")
    admin.browser.post(f"/webhooks/{made.pk}/", {"url": receiver.url, "topics": ["missed"], "is_paused": "on"})
    tell()
    (listed,) = admin.get("/webhooks")["items"]
    assert (listed["topics"], listed["secret"], receiver.requests) == (["missed"], made.secret, [])
    assert "paused Every campaign 0 1 0" in text(admin.browser.get("/webhooks/"))
    admin.browser.post(f"/webhooks/{made.pk}/delete/")
    logged = Entry.objects.filter(event="connection").values_list("what", "before", "after")
    assert len(logged) == 3 and "s3cret" not in repr(list(logged)) and not Webhook.objects.exists()


def test_notices_are_kept_for_thirty_days(clock, tried):
    for days, left in ((29, 1), (2, 0)):
        clock.now += timedelta(days=days)
        delete_old_notices()
        assert (Notice.objects.count(), Delivery.objects.count()) == (left, left)
