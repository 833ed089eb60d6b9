import re

import pytest

from stewardship.audit.models import Entry
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.scene import text


@pytest.mark.parametrize("role", ["viewer", "steward"])
def test_it_offers_nothing_that_the_reader_would_be_refused(matched, role):
    client = matched.member(role)
    matched.load(SUPPLIERS.replace("Vance", "Vane"))
    for address in ("/", matched.url("campaign"), matched.url("run", 1)):
        main = client.get(address).text.partition("<main")[2].partition("</main>")[0]
        assert "<form" not in main
        for link in set(re.findall(r'href="([^"]+)"', main)):
            assert client.get(link).status_code == 200, link
    assert "have changed since run 1" in text(client.get(matched.url("campaign")))


def test_each_role_is_told_its_own_next_step(matched):
    viewer, validator = matched.member("viewer"), matched.member("validator")
    matched.campaign.needs_validation = True
    matched.campaign.save()
    matched.decide("3", "4", "match")
    said = {client: text(client.get(matched.url("campaign"))) for client in (viewer, matched.steward, validator)}
    assert "7 records make 6 entities" in said[viewer] and "still have 1 pair to decide" in said[viewer]
    assert "1 pair waits for a decision" in said[matched.steward]
    assert "1 answer waits to be validated" in said[validator]


def test_loads_rules_publications_and_downloads_are_logged(matched):
    matched.use(RULES.replace("merge: 0.9", "merge: 0.75"))
    matched.run()
    downloads = [("output", 2, "error"), ("export-golden",), ("export-crosswalk",), ("version-download", 1)]
    for download in (*downloads, ("rules-download",)):
        matched.owner.get(matched.url(*download))
    logged = Entry.objects.filter(campaign_id=matched.campaign.pk, by=matched.owner.user)
    assert logged.filter(event="export").count() == 5
    assert set(logged.values_list("event", "before", "after")) >= {
        ("load", "0 records", "7 records"),
        ("rules", "version 2", "version 3"),
        (
            "publication",
            "run 1, rules version 2: 7 records, 6 entities",
            "run 2, rules version 3: 7 records, 4 entities",
        ),
    }
