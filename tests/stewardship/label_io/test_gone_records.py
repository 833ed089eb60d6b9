"""What answers imply through a removed or erased record travels with the labels."""

import pytest

import matching
from matching.io.reader import parse_table
from stewardship.labels.frames import label_frame
from stewardship.retention.erasure import erase_record
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.label_io.test_imports import download, labels, problems, start_again
from tests.stewardship.quality import audited
from tests.stewardship.quality.audited import check, take
from tests.stewardship.scene import work

WITHOUT_5 = "".join(line for line in SUPPLIERS.splitlines(True) if line[0] != "5")
HEADER = "left_key,right_key,label,right_removed\n"


def remove(scene):
    scene.change("id,_removed\n5,yes\n")
    scene.run()


def erase(scene):
    erase_record(scene.record("5"), None)
    work()


@pytest.mark.parametrize("go", [remove, erase])
def test_another_campaign_and_the_engine_get_what_the_answers_imply(matched, go):
    matched.label([("3", "5", "match"), ("5", "7", "match"), ("4", "5", "distinct"), ("1", "2", "match")])
    go(matched)
    file = download(matched, format="csv")
    assert check(matched, file).context["report"].labels == 0

    records, table, rules = (
        parse_table(WITHOUT_5.encode(), "erp.csv"),
        parse_table(file, "l.csv"),
        matching.parse_rules(RULES),
    )
    ids = dict(matching.match(records, rules, id_column="id", labels=table).crosswalk["source_key", "entity_id"].rows())
    assert ids["3"] == ids["7"]
    judged = matching.evaluate(records, table, rules, id_column="id").current
    assert (judged.tp, judged.fn) == (1, 0)

    start_again(matched).matched(WITHOUT_5)
    assert take(matched, file).left_out == 0
    assert labels(matched) == {("1", "2"): "match", ("3", "7"): "match", ("3", "4"): "distinct"}
    assert matched.groups() == ["1+2", "3+7"]
    assert sorted(label_frame(matched.campaign)["origin"]) == ["audit", "audit", "import"]
    assert download(matched, format="csv").count(b",implied,") == 2
    assert len(download(matched, format="splink").splitlines()) == 2


def test_an_implied_label_does_not_answer_an_audit(matched):
    take(matched, HEADER + "3,x,yes,yes\n4,x,yes,yes\n")
    audited.draw(matched, 40)
    assert matched.groups() == ["1+2", "3+4"]
    assert ("3", "4") in [(row["left_key"], row["right_key"]) for row in audited.sheet(matched)]
    question = matched.question("3", "4", "audit")
    assert question["task"].state == "new"
    matched.answer(question, "match")
    assert matched.campaign.labels.get().decision.origin == "audit"


def test_contradictions_through_a_removed_record_are_reported(matched):
    page = check(matched, HEADER + "3,x,yes,yes\n3,x,no,yes\n5,y,yes,yes\n6,y,yes,yes\n5,6,no,\n7,z,yes,\n")
    assert sorted(problems(page)) == ["line 3", "line 5", "line 6", "line 7"]
    assert page.context["report"].labels == 0
