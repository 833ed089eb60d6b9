from tests.matching.autoconfig.test_likely_matches import FILES
from tests.stewardship.scene import text


def test_a_proposal_that_lets_a_source_repeat_says_so(scene):
    scene.campaign.mode = "link"
    scene.campaign.save()
    for name, records in FILES.items():
        scene.load(records.write_csv(), name)
    assert "Several records of invoices" in scene.campaign.latest_rule_set().note
    run = scene.run()
    for page in (scene.url("campaign"), scene.url("run", run.number)):
        assert "an entity can take several records of “invoices”" in text(scene.owner.get(page))
