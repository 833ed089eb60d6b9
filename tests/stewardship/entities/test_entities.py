import random

import polars as pl
import pytest

import matching
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.scene import rows, text, work


def test_an_entitys_page_shows_where_each_value_came_from_and_why_each_member_is_there(matched):
    page = text(matched.steward.get(matched.url("entity", matched.ids()["1"])))
    assert "note prefers post fills a gap blank ✓ prefers post" in page
    assert "100% with erp 1 , by “four fields”" in page


@pytest.mark.services
def test_an_entity_is_found_by_a_source_key_or_by_its_id(matched):
    for wanted in ("7", matched.ids()["7"].lower()):
        assert "Vance Medical" in text(matched.steward.get(matched.url("entities"), {"q": wanted}))
    assert "Vance Medical" not in text(matched.steward.get(matched.url("entities")))


def test_ids_last_through_a_reordered_file_and_a_new_member_that_becomes_the_survivor(matched):
    before = matched.ids()
    header, *lines = SUPPLIERS.splitlines(True)
    matched.load("".join([header, "0,Norcross,12 Quay St,Leeds,0113 496 0120,x\n", *reversed(lines)]))
    matched.use(RULES.replace("fill_gaps: true", "record: most_recent"))
    matched.run()
    assert matched.ids() == before | {"0": before["1"]}
    assert "0" in [row["survivor_key"] for row in matched.export("golden")]


def test_on_a_merge_the_older_id_stays_and_the_other_leads_to_it(matched):
    older = matched.ids()["7"]
    matched.load(SUPPLIERS + "0,Vance Medical,1 High Street,Bath,,\n")
    matched.run()
    younger = matched.ids()["0"]
    matched.decide("0", "7", "match")
    assert matched.ids()["0"] == older
    assert matched.steward.get(matched.url("entity", younger)).url == matched.url("entity", older)


def test_a_download_cannot_start_a_formula_and_the_exact_one_is_untouched(scene):
    scene.matched("id,name,street,city,phone,sum\n1,=1+1,@home,-x,+44 113 496 0120,-5\n")
    columns = ("name", "street", "city", "phone", "sum")
    (safe,), (exact,) = rows(scene.owner.get(scene.url("export-golden"))), scene.export("golden")
    assert [safe[name] for name in columns] == ["'=1+1", "'@home", "'-x", "'+44 113 496 0120", "-5"]
    assert [exact[name] for name in columns] == ["=1+1", "@home", "-x", "+44 113 496 0120", "-5"]


def partition(crosswalk):
    members = {}
    for row in crosswalk:
        members.setdefault(row["entity_id"], set()).add((row["source"], row["source_key"]))
    return sorted(map(sorted, members.values()))


def implied(labels, one, other):
    def same_as(key):
        found = {key}
        for _ in labels:
            found |= {end for pair, label in pairs if label == "match" and pair & found for end in pair}
        return found

    pairs = [({row["left_key"], row["right_key"]}, row["label"]) for row in labels]
    ours, theirs = same_as(one), same_as(other)
    return ours == theirs or any(label == "distinct" and pair & ours and pair & theirs for pair, label in pairs)


TANGLED = """
fields: [{name: a}, {name: b}, {name: c}, {name: d}, {name: tax, type: identifier}, {name: mail}]
blocking: {express_key: mail}
rules:
  - name: equal
    compare: [{field: a, method: exact, weight: 3}, {field: b, method: exact, weight: 2, missing: ignore},
              {field: c, method: exact, missing: ignore}, {field: d, method: exact, missing: ignore}]
vetoes: [{field: tax}]
thresholds: {merge: 0.8, review: 0.6}
survivorship: {record: most_complete, fill_gaps: true}
"""


@pytest.mark.parametrize(("seed", "mode"), [(1, "dedupe"), (2, "dedupe"), (3, "link")])
def test_after_any_answers_and_undos_the_entities_are_those_of_a_full_run(scene, seed, mode):
    rng = random.Random(seed)
    choices = {"a": "pqrstu", "b": "xxy ", "c": "xy ", "d": "xyz ", "tax": "12      ", "mail": "mn" + " " * 14}
    frames = {
        source: pl.DataFrame(
            {"id": f"{source}{n}"} | {c: rng.choice(v).strip() for c, v in choices.items()} for n in range(22)
        )
        for source in ("crm", "erp")
    }
    for source, frame in frames.items():
        scene.load(frame.write_csv(), source)
    rules = scene.use(f"mode: {mode}\n{TANGLED}").rules
    scene.run()
    seen = set()
    for turn in range(20):
        question = scene.ask()
        if turn and (not question or rng.random() < 0.2):
            scene.undo()
        else:
            scene.answer(question, rng.choice(["match", "match", "distinct", "unsure", "skip"] if turn else ["match"]))
        work()
        labels = scene.export("labels")
        full = matching.match(frames, rules, labels=pl.DataFrame(labels) if labels else None)
        assert partition(scene.export("crosswalk")) == partition(full.crosswalk.to_dicts())
        assert sorted([row[c] for c in ("id", *choices)] for row in scene.export("golden")) == sorted(
            map(list, full.golden.select("id", *choices).iter_rows())
        )
        unsettled = [pair for pair in full.review["left_key", "right_key"].rows() if not implied(labels, *pair)]
        assert scene.steward.get(scene.url("review")).context["left"] == len(unsettled)
        seen.add(str(partition(full.crosswalk.to_dicts())))
    assert len(seen) > 3
