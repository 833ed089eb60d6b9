import polars as pl
import pytest

import matching
from stewardship.audit.models import Entry
from stewardship.labels.models import SettledPair
from stewardship.patterns.models import Ticket
from stewardship.retention.campaigns import delete_campaign
from stewardship.retention.erasure import erase_record
from stewardship.review.queue import backlog
from stewardship.runs.models import Publication
from stewardship.storage import rows
from tests.stewardship.api.caller import Caller
from tests.stewardship.patterns.two_patterns import (
    SUPPLIERS,
    answer,
    different,
    drawn,
    neighbours,
    same,
    settle,
    settled_keys,
    twice,
)
from tests.stewardship.scene import text, work

ALL_TWICE = sorted(f"a{number}+b{number}" for number in range(1, 71))


def left(scene):
    return backlog(Publication.of(scene.campaign))["review"]


@pytest.mark.services
def test_settling_shows_its_bound_first_is_one_entry_makes_no_labels_and_is_undone_as_one(queued, owner):
    pattern = same(queued)
    answer(queued, drawn(owner, pattern, 35), "match")
    page = queued.owner.get(queued.url("pattern", pattern.pattern.pk))
    # 35 of 70 draws miss 4 exceptions one time in 18, and 5 one time in 37. Being free to stop costs that one more.
    assert "Pairs to settle as the same 35 Wrong merges to expect 0.5 At most, with 95% confidence 5" in text(page)
    exported, quality = queued.export("labels"), owner.get("quality")
    entries = Entry.objects.count()
    sent = {"verdict": "match", "most_mistakes": 5}
    queued.posted(queued.owner, queued.url("settle-pattern", pattern.pattern.pk), sent)
    assert Entry.objects.count() == entries + 1
    assert (queued.groups(), left(queued)) == (ALL_TWICE, 62)
    assert [one["label"] for one in queued.export("labels")] == [one["label"] for one in exported]
    assert (len(exported), owner.get("quality") | {"settled": []}) == (35, quality)

    one, other = settled_keys(queued)[0]
    entity = text(queued.steward.get(queued.url("entity", queued.ids()[one])))
    assert f"A pattern joined it to erp {other}" in entity
    assert "Settling a pattern by owner" in entity

    action = queued.campaign.settlements.get().action_id
    assert queued.steward.post(queued.url("undo", action)).status_code == 403
    queued.posted(queued.owner, queued.url("undo", action), {})
    assert (len(queued.groups()), left(queued), same(queued).standing.waiting) == (35, 97, 35)


def test_settling_is_refused_with_a_worse_bound_the_other_verdict_or_a_second_time(queued, owner):
    pattern = different(queued)
    answer(queued, drawn(owner, pattern, 25), "distinct")
    address = f"patterns/{pattern.pattern.pk}/settle"
    Caller(queued.steward.user, queued.campaign).post(address, 403, verdict="distinct", most_mistakes=30)
    owner.post(address, 409, verdict="distinct", most_mistakes=1)
    owner.post(address, 409, verdict="match", most_mistakes=30)
    assert owner.post(address, 201, verdict="distinct", most_mistakes=30)["pairs"] == 37
    owner.post(address, 409, verdict="distinct", most_mistakes=30)
    assert (queued.groups(), left(queued)) == ([], 70)


def test_an_answer_outranks_a_settlement_and_an_audit_draws_from_it(queued, owner):
    settlement = settle(queued, owner, same(queued), "match")
    audited = owner.post(f"settlements/{settlement['id']}/audit")["task_ids"]
    ends = list(queued.campaign.tasks.filter(pk__in=audited, queue="audit").values_list("left__key", "right__key"))
    assert len(ends) == 20
    assert set(ends) < set(settled_keys(queued))
    for pair, verdict in zip(ends, ("distinct", "unsure", "match"), strict=False):
        queued.answer(queued.question(*pair, queue="audit"), verdict)
    work()
    assert set(ALL_TWICE) - set(queued.groups()) == {"+".join(ends[0]), "+".join(ends[1])}
    (listed,) = owner.get("settlements")["items"]
    assert (listed["audited"], listed["audited_wrong"], listed["overruled"]) == (2, 1, 1)
    assert "Audited since: 2, of which wrong: 1." in text(queued.owner.get(queued.url("patterns")))


def test_the_campaigns_audit_sample_asks_settled_pairs_too(queued, owner):
    settle(queued, owner, same(queued), "match")
    owner.post("samples", 202, size=400)
    asked = queued.campaign.tasks.filter(queue="audit", state="new").values_list("left__key", "right__key")
    assert set(asked) & set(settled_keys(queued))


@pytest.mark.parametrize("how", [{}, {"full": ""}], ids=["update", "full"])
def test_settled_pairs_hold_through_runs_until_a_compared_value_changes(queued, owner, how):
    settle(queued, owner, different(queued), "distinct")
    settle(queued, owner, same(queued), "match")
    (noted, _), (renamed, _) = ((int(one[1:]), other) for one, other in settled_keys(queued)[:2])
    changed = SUPPLIERS.replace(twice(noted), twice(noted).replace(",,\n", ",,a note\n"))
    queued.load(changed.replace(twice(renamed), twice(renamed).replace("Foods", "Farms")))
    queued.posted(queued.owner, queued.url("start-run"), how)
    assert bool(queued.campaign.runs.latest("pk").changes) != bool(how)
    assert (set(ALL_TWICE) - set(queued.groups()), left(queued)) == ({f"a{renamed}+b{renamed}"}, 1)


def test_a_kept_pattern_settles_later_loads_and_files_and_goes_with_the_undo(
    queued, owner, django_capture_on_commit_callbacks
):
    made = [
        settle(queued, owner, pattern(queued), verdict)
        for pattern, verdict in ((same, "match"), (different, "distinct"))
    ]
    for one in (*made, made[1]):
        owner.post(f"settlements/{one['id']}/keep")
    rules = queued.campaign.latest_rule_set().rules
    assert [(one.settle, one.min_score) for one in rules.patterns] == [("same", 0.7), ("different", 0.7)]
    assert "Same name, address and city, missing phone" in queued.owner.get(queued.url("rules-step", "scoring")).text
    queued.load(later := SUPPLIERS + twice(71) + neighbours(71))
    queued.run()
    assert ("a71+b71" in queued.groups(), left(queued)) == (True, 0)
    queued.load(later + twice(72))
    assert queued.run().changes
    queued.label([("a71", "b71", "distinct")])
    work()
    assert {"a71+b71", "a72+b72"} & set(queued.groups()) == {"a72+b72"}
    queued.undo_last(queued.owner)
    assert "a71+b71" in queued.groups()

    result = matching.match(
        pl.read_csv(later.encode(), infer_schema=False),
        matching.parse_rules(matching.dump_rules(rules)),
        id_column="id",
    )
    assert (result.summary["groups"], result.review.height) == (71, 0)

    with django_capture_on_commit_callbacks(execute=True):
        queued.owner.post(queued.url("undo", made[0]["action_id"]))
    work()
    assert [one.settle for one in queued.campaign.latest_rule_set().rules.patterns] == ["different"]
    assert (len(queued.groups()), left(queued)) == (35, 37)


def test_a_pattern_that_was_settled_against_advice_cannot_be_kept(queued, owner):
    settlement = settle(queued, owner, same(queued), "match", answers=12)
    assert not settlement["may_be_kept"]
    owner.post(f"settlements/{settlement['id']}/keep", 409)


def test_a_settlement_that_dies_half_written_settles_nothing(queued, owner, monkeypatch):
    pattern = same(queued)
    answer(queued, drawn(owner, pattern, 35), "match")
    monkeypatch.setattr(rows, "rows_in_a_transaction", lambda: 10)
    written = []

    def guard():
        written.append(SettledPair.objects.count())
        if len(written) == 3:
            raise ConnectionError

    monkeypatch.setattr("stewardship.patterns.settling.unguarded", guard)
    with pytest.raises(ConnectionError):
        owner.post(f"patterns/{pattern.pattern.pk}/settle", verdict="match", most_mistakes=10)
    assert written == [0, 10, 20]
    queued.posted(queued.owner, queued.url("start-run"), {"full": ""})
    assert (len(queued.groups()), same(queued).standing.evidence.rest) == (35, 35)


def test_erasing_a_settled_record_and_deleting_the_campaign_leave_nothing_behind(queued, owner):
    settle(queued, owner, same(queued), "match")
    drawn(owner, different(queued))
    one, other = settled_keys(queued)[0]
    erase_record(queued.record(one), queued.owner.user)
    work()
    assert set(ALL_TWICE) - set(queued.groups()) == {f"{one}+{other}"}
    delete_campaign(queued.campaign, queued.owner.user)
    work()
    assert not SettledPair.objects.exists()
    assert not Ticket.objects.exists()
