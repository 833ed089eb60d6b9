import polars as pl
import pytest

from stewardship.commands.demo import made_up_suppliers
from stewardship.entities.models import crosswalk, golden_records
from stewardship.pipeline import publisher
from stewardship.review.queue import waiting
from stewardship.runs.files import RunFiles
from stewardship.runs.lifecycle import start_run
from stewardship.runs.models import Publication
from stewardship.tasks import STEP_HANDLERS
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.scene import text, work

HEADER = "id,name,street,city,phone,note,_removed\n"
ANOTHER_VANCE = HEADER + "8,Vance Medical Ltd,1 High St,Bath,01225 496777,,\n"
KEYED = """
fields: [{name: name, type: company_name}, {name: street, type: street}, {name: postcode}, {name: phone, type: phone}]
blocking:
  passes: [{name: name, key: [{field: name, take: prefix, length: 4}]}, {name: postcode, key: postcode}]
rules:
  - name: alike
    compare: [{field: name, method: levenshtein, weight: 3}, {field: street, method: levenshtein},
              {field: phone, missing: ignore}]
thresholds: {merge: 0.9, review: 0.6}
survivorship: {fill_gaps: true}
"""


def results(scene):
    """The rows with their ids, so that they differ if a run wrote any."""
    publication = Publication.of(scene.campaign)
    tables = crosswalk(publication), golden_records(publication), publication.pairs(), waiting(publication, "groups")
    return [list(rows.order_by("pk").values()) for rows in tables], RunFiles(publication.run).work.read("search").rows()


def assert_a_full_run_agrees(scene):
    before = results(scene)
    full = start_run(scene.campaign, None, full=True)
    work()
    full.refresh_from_db()
    assert full.published_at and not full.changes
    assert results(scene) == before


@pytest.mark.services
def test_only_the_new_record_is_matched_and_ids_stay(matched):
    ids = matched.ids()
    matched.change(ANOTHER_VANCE)
    run = matched.run()
    assert [step.kind for step in run.job.steps.order_by("stage")] == ["update", "publish"]
    assert run.changes["pairs"] == 7
    assert matched.ids() == ids | {"8": ids["7"]}
    assert "only what had changed: 1 new, 0 changed and 0 removed" in text(matched.steward.get(matched.url("run", 2)))


def test_nights_of_changes_and_decisions_give_what_a_full_run_gives(scene):
    rows = made_up_suppliers(150).drop("entity", "source").with_columns(id=pl.int_range(pl.len()).cast(pl.String))
    scene.matched(rows[30:].write_csv(), KEYED)
    for night in range(3):
        question = scene.ask()
        scene.answer(question, "distinct" if night % 2 else "match")
        new, gone = rows[10 * night : 10 * night + 10], rows[40 + 5 * night : 45 + 5 * night]
        changed = rows[80 + 5 * night : 85 + 5 * night].with_columns(name=pl.col("name").shift(1, fill_value="Other"))
        scene.change(pl.concat([new, changed, gone.with_columns(_removed=pl.lit("yes"))], how="diagonal").write_csv())
        changes = scene.run().changes
        assert (changes["new"], changes["removed"]) == (10, 5)
    assert waiting(Publication.of(scene.campaign), "groups").exists()
    assert_a_full_run_agrees(scene)


def test_a_whole_file_is_matched_by_its_differences_too(matched):
    matched.load(SUPPLIERS.replace("2,NORCROSS LIMITED", "2,Someone Else").replace("7,Vance", "9,Vance"))
    changes = matched.run().changes
    assert (changes["new"], changes["changed"], changes["removed"], matched.groups()) == (1, 1, 1, [])
    assert_a_full_run_agrees(matched)


def test_a_decision_made_between_matching_and_publishing_holds(matched):
    matched.change(ANOTHER_VANCE)
    matched.run(until="publish")
    matched.answer(matched.question("3", "4"), "match")
    work(until="publish")
    work()
    assert matched.groups() == ["1+2", "3+4", "7+8"]
    assert_a_full_run_agrees(matched)


def test_an_update_that_fails_while_publishing_is_made_good_by_the_next(matched, monkeypatch):
    matched.change(ANOTHER_VANCE)
    with monkeypatch.context() as patched:
        patched.setattr(publisher, "summarise", lambda *_: 1 / 0)
        assert matched.run().job.error
    assert matched.groups() == ["1+2"]
    twice = STEP_HANDLERS | {"update": lambda attempt: [STEP_HANDLERS["update"](attempt) for _ in range(2)]}
    assert matched.run(handlers=twice).changes["new"] == 1
    assert matched.groups() == ["1+2", "7+8"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda scene: scene.use(RULES.replace("merge: 0.9", "merge: 0.95")), "rules have changed"),
        (lambda scene: scene.load(SUPPLIERS.replace("note", "remark")), "columns have changed"),
        (lambda scene: scene.load(SUPPLIERS.replace("\n", "x\n").replace("notex", "note")), "Too many records"),
    ],
)
def test_a_run_says_why_it_had_to_match_everything(matched, change, reason):
    change(matched)
    run = matched.run()
    assert run.published_at and reason in run.extent


def test_a_run_that_would_miss_a_later_load_does_not_stand_in_for_a_new_one(matched):
    matched.run(until="publish")
    upload = matched.upload(SUPPLIERS + "8,Vance Medical,1 High St,Bath,01225 496777,\n")
    matched.owner.post(upload, {"name": "erp", "key": "id"})
    assert (matched.run().number, matched.groups()) == (3, ["1+2", "7+8"])
