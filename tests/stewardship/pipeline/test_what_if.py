import pytest

import matching
from matching.rules.yaml_text import plain_rules
from stewardship.audit.models import Entry
from stewardship.commands.demo import made_up_suppliers
from stewardship.pipeline.what_if import start_what_if
from stewardship.rules.drafts import Editing, discard_draft, save_draft
from tests.stewardship.browser_forms import posted_forms
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.scene import text, work

LOOSER = RULES.replace("merge: 0.9", "merge: 0.75")


def tried(scene, rules):
    scene.owner.post(scene.url("rules-yaml"), {"yaml": rules, "token": Editing.of(scene.campaign).token})
    scene.owner.post(scene.url("start-what-if"))
    work()
    return scene.campaign.runs.latest("pk")


def page(scene, run):
    return text(scene.owner.get(scene.url("run", run.number)))


def publish(scene, run):
    response = scene.owner.post(scene.url("publish-what-if", run.number), follow=True)
    work()
    return text(response)


def test_it_shows_merges_and_the_queue_and_changes_nothing(matched):
    before = matched.export("crosswalk")
    shown = page(matched, tried(matched, LOOSER))
    assert "Entities 6 4 Pairs waiting for review 2 0" in shown
    assert "4 entities would merge into 2 All of them erp 3 Tilney Foods · 4 Mill Lane · York joins erp 4" in shown
    assert "No entities would split" in shown and "2 pairs would leave the review queue" in shown
    assert (matched.export("crosswalk"), matched.campaign.latest_rule_set().rules.thresholds.merge) == (before, 0.9)


def test_it_shows_splits_and_pairs_that_would_be_asked(matched):
    shown = page(matched, tried(matched, RULES.replace("{name: name, type: company_name}", "{name: name}")))
    assert "1 entity would split into 2 All of them erp 1 Norcross Ltd" in shown
    assert "1 pair would join the review queue" in shown and "Would score 75%" in shown


def test_labels_bind_on_both_sides_and_those_contradicted_are_shown(matched):
    matched.decide("3", "4", "match")
    matched.decide("5", "6", "distinct")
    matched.label([("1", "2", "match")])
    shown = page(matched, tried(matched, LOOSER))
    assert "No entities would merge" in shown
    assert "Labels contradicted 0 1 Precision over the labels 100.0% 66.7% Recall over the labels 50.0% 100.0%" in shown
    assert "Labelled different; score 75% → 75%" in shown


def test_it_shows_golden_values_except_those_that_a_steward_chose(scene):
    scene.matched(SUPPLIERS)
    other = RULES.replace("fill_gaps: true", "fill_gaps: true, values: [{columns: [name, phone], strategies: longest}]")
    shown = page(scene, tried(scene, other))
    assert "2 golden values would change" in shown and "name: “Norcross Ltd” → “NORCROSS LIMITED”" in shown
    address = scene.url("override", scene.ids()["1"])
    seen = " ".join(str(scene.record(key).versions.get().pk) for key in "12")
    scene.owner.post(address, {"column": "name", "choice-0": "typed", "typed-0": "Norcross", "seen": seen})
    assert "1 golden value would change" in page(scene, tried(scene, other))


@pytest.mark.services
def test_publishing_saves_the_draft_and_keeps_decisions_made_since(matched):
    run = tried(matched, LOOSER)
    matched.decide("5", "6", "distinct")
    for _ in range(2):
        publish(matched, run)
    editing = Editing.of(matched.campaign)
    assert (matched.groups(), editing.draft, editing.latest.rules.thresholds.merge) == (["1+2", "3+4"], None, 0.75)
    assert Entry.objects.filter(event="publication", what="Published run 2", by=matched.owner.user).count() == 1
    matched.change("id,_removed\n7,yes\n")
    assert matched.run().changes["removed"] == 1


def test_a_model_fitted_for_the_draft_is_saved_with_it(scene):
    rows = made_up_suppliers(150).drop("entity", "source", "id")
    scene.load(rows.with_row_index("id").write_csv())
    scene.run()
    rules = scene.campaign.latest_rule_set().rules.with_model(None)
    save_draft(Editing.of(scene.campaign), plain_rules(rules), scene.owner.user)
    run = start_what_if(scene.campaign, scene.owner.user)
    work()
    publish(scene, run)
    run.refresh_from_db()
    assert run.published_at and run.rule_set.rules.learned_rule.model == run.rules.learned_rule.model is not None


def test_discarding_keeps_the_draft_and_deletes_the_files(matched, storage):
    run = tried(matched, LOOSER)
    assert "A what-if waits for you" in text(matched.owner.get(matched.url("campaign")))
    matched.owner.post(matched.url("discard-what-if", run.number))
    assert Editing.of(matched.campaign).draft and not (storage / "runs" / str(run.pk)).exists()
    assert "has been discarded or overtaken" in publish(matched, run)
    assert matched.groups() == ["1+2"]


@pytest.mark.parametrize(
    ("meanwhile", "message"),
    [
        (lambda scene: scene.run(), "discarded or overtaken"),
        (lambda scene: scene.run(until="publish"), "A load or a run is going"),
        (lambda scene: scene.use(RULES.replace("0.7", "0.6")), "was saved meanwhile"),
        (lambda scene: (start_what_if(scene.campaign, None, matching.parse_rules(RULES)), work()), "discarded"),
    ],
)
def test_one_that_has_been_overtaken_cannot_be_published(matched, meanwhile, message):
    run = tried(matched, LOOSER)
    meanwhile(matched)
    assert message in publish(matched, run)
    assert matched.groups() == ["1+2"]


def test_one_whose_draft_has_changed_is_not_published_until_it_is_tried_again(matched):
    run = tried(matched, LOOSER)
    edited = {"yaml": RULES.replace("merge: 0.9", "merge: 0.8"), "token": Editing.of(matched.campaign).token}
    matched.owner.post(matched.url("rules-yaml"), edited)
    shown = publish(matched, run)
    assert "Nothing was published, because the draft has changed" in shown
    assert "The draft has been changed by owner since this what-if" in shown
    assert (matched.groups(), matched.campaign.latest_rule_set().rules.thresholds.merge) == (["1+2"], 0.9)
    form = posted_forms(matched.owner.get(matched.url("run", run.number)))[-1]
    form.send(matched.owner, form.buttons[-1])
    work()
    publish(matched, matched.campaign.runs.latest("pk"))
    assert matched.campaign.latest_rule_set().rules.thresholds.merge == 0.8


def test_one_whose_draft_is_incomplete_or_discarded_is_not_published(matched):
    run = tried(matched, LOOSER)
    editing = Editing.of(matched.campaign)
    save_draft(editing, editing.data | {"fields": []}, matched.owner.user)
    assert "Nothing was published" in publish(matched, run)
    discard_draft(editing)
    assert "Nothing was published" in publish(matched, run)
    assert matched.groups() == ["1+2"]


def test_it_warns_of_records_loaded_since_the_published_run(matched):
    matched.load(SUPPLIERS.replace("Vance", "Vane"))
    assert "Records have been loaded since run 1" in page(matched, tried(matched, LOOSER))


def test_it_needs_results_to_compare_with(scene):
    scene.load()
    assert "no results to compare with" in text(scene.owner.post(scene.url("start-what-if"), follow=True))
