import pytest

from stewardship.campaigns.models import Campaign
from tests.stewardship.api.caller import Caller
from tests.stewardship.crawler import crawl


def queries_by_page(scene, copies):
    """For a campaign with so many merged pairs, answered pairs and waiting pairs."""
    scene.campaign.members.all().delete()
    scene.campaign.tasks.update(holder=None)
    scene.campaign = Campaign.objects.create(name=f"{copies} of each")
    for client, role in ((scene.owner, "owner"), (scene.steward, "steward")):
        scene.campaign.members.create(user=client.user, role=role)
    rows = [
        f"{kind}{at}-{side},Firm {kind}{at},{at} {kind} Street,{kind}{at},{phone if kind == 'm' or side else ''},"
        for at in range(copies)
        for kind, phone in (("m", f"0113 496 {at:04}"), ("a", f"0114 496 {at:04}"), ("w", f"0115 496 {at:04}"))
        for side in (0, 1)
    ]
    scene.matched("\n".join(["id,name,street,city,phone,note", *rows]))
    for at in range(copies):
        scene.answer(scene.question(f"a{at}-0", f"a{at}-1"), "match")
    scene.posted(None, scene.url("start-teaching"), {})
    api = Caller(scene.owner.user, scene.campaign)
    starts = [scene.url("campaign"), f"{scene.url('entities')}?q=firm", scene.url("entity", scene.ids()["a0-0"])]
    lists = {name: api.url(name) for name in ("entities", "tasks", "labels", "runs", "changes")}
    pages = crawl(scene.owner, starts) | crawl(api.client, lists.values())
    assert {page.status_code for page in pages.values()} == {200}
    return {kind: page.queries for kind, page in pages.items()}


@pytest.mark.services
def test_no_page_makes_more_queries_for_more_rows(scene):
    few, many = queries_by_page(scene, 2), queries_by_page(scene, 8)
    assert len(few.keys() & many.keys()) > 30
    assert {kind: (few[kind], many[kind]) for kind in few.keys() & many.keys() if many[kind] > few[kind]} == {}
