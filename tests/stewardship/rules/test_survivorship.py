from tests.stewardship.api.caller import Caller
from tests.stewardship.examples import RULES
from tests.stewardship.rules.forms import draft_yaml, edit, press, save
from tests.stewardship.scene import text, work

SAFE = RULES.replace("{fill_gaps: true}", "{safeguards: true, fill_gaps: true}")
VENDORS = """id,name,street,city,phone,blocked,kz,opt_out
1,Norcross Ltd,12 Quay Street,Leeds,0113 496 0120,X,N,
2,Norcross Ltd,12 Quay St,Leeds,0113 496 0120,,N,
3,Tilney Foods,4 Mill Lane,York,01904 496012,,N,
4,Tilney Foods,4 Mill Ln,York,01904 496012,,Y,
5,Oakes Timber,9 Dock Road,Hull,01482 496000,,Y,
6,Vance Medical,1 High Street,Bath,01225 496777,,N,
"""


def golden(scene, column):
    return {row["survivor_key"]: row[column] for row in scene.export("golden")}


def questions(scene):
    return text(scene.owner.get(scene.url("decide-flags")))


def test_an_owner_is_asked_once_and_the_answer_becomes_a_rule(scene):
    scene.matched(VENDORS, SAFE)
    assert golden(scene, "kz") == {"2": "N", "3": "N", "5": "Y", "6": "N"}
    assert scene.url("decide-flags").encode() in scene.owner.get(scene.url("campaign")).content
    assert "disagree on “kz”, which holds? They do in 1 entity" in questions(scene)
    edit(scene, "scoring", {"thresholds-review": "0.6"})
    scene.owner.post(scene.url("decide-flags"), {"column": "kz", "answer": "any"})
    work()
    assert golden(scene, "kz")["3"] == "Y"
    assert questions(scene) == ""
    assert "holds: any" in draft_yaml(scene)
    assert "holds if any record has it" in text(scene.owner.get(scene.url("entity", scene.ids()["3"])))


def test_the_api_asks_and_answers_too(scene):
    scene.matched(VENDORS, SAFE)
    api = Caller(scene.owner.user, scene.campaign)
    assert api.get("flag-questions") == [{"column": "kz", "entities": 1, "example": scene.ids()["3"]}]
    api.post("flag-questions", column="name", answer="any", status=422)
    api.post("flag-questions", column="kz", answer="blocks", status=201)
    work()
    assert golden(scene, "kz")["3"] == "N"


def test_a_merge_by_hand_follows_the_safeguards(scene):
    scene.matched(VENDORS.replace("496777,,N,", "496777,,Y,yes"), SAFE)
    scene.merge("5", "6")
    work()
    assert golden(scene, "opt_out")["5"] == "yes"


def test_a_column_that_gets_its_first_values_gets_its_rule_and_other_loads_are_updates(scene):
    scene.matched(VENDORS, SAFE)
    scene.load(VENDORS.replace("Vance", "Vince"))
    scene.run()
    assert scene.campaign.runs.get(number=2).changes
    scene.load(VENDORS.replace("496012,,Y,", "496012,,Y,X"))
    scene.run()
    assert golden(scene, "opt_out")["3"] == "X"


def test_the_editor_offers_safe_rules_to_an_old_proposal_and_shows_each_at_work(scene):
    scene.matched(VENDORS, RULES)
    assert golden(scene, "blocked")["1"] == "X"
    assert "Add safe rules" in text(scene.owner.get(scene.url("rules-step", "survivorship")))
    assert "Make golden records safe" not in text(press(scene, "survivorship", "safeguard", "survivorship"))
    shown = text(scene.owner.get(scene.url("rules-answer", "group"), {"setting": "prefer-1"}))
    assert "Prefer: blocked (1)" in shown
    assert "erp 2 survivor" in shown
    save(scene)
    scene.run()
    assert golden(scene, "blocked")["2"] == ""
