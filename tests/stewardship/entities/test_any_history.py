"""Seeded histories of loads, removals, returns, erasures, answers, undos, splits, merges, overrides and runs.

After every step the entities and the questions are checked against `oracle.py`, and against a rebuild from the facts.
HISTORIES=100 tries more of them.
"""

import os
import random
from collections import defaultdict
from contextlib import suppress

import polars as pl
import pytest
from django.db import transaction

import matching
from stewardship.labels.decisions import Contradiction
from stewardship.labels.models import Label
from stewardship.retention.erasure import erase_record
from stewardship.review.queue import waiting
from stewardship.runs.models import Publication
from stewardship.sources.models import Record
from tests.stewardship.entities.oracle import Oracle
from tests.stewardship.examples import RULES
from tests.stewardship.scene import text, work

# As the oracle takes the rules to be: every pair is compared, and any chain of merging pairs joins.
PLAIN = RULES + "blocking: {merge_copies: false}\ngrouping: {support: 0}"
COMPLETE = PLAIN.replace("fill_gaps: true", "fill_gaps: true, record: most_complete")
RULE_SETS = {4: COMPLETE, 3: COMPLETE.replace("merge: 0.9, review: 0.7", "merge: 0.75, review: 0.5")}
"""By the number of fields in which a pair must agree to merge."""
CHOICES = {
    "name": ["Norcross Ltd", "Tilney Foods"],
    "street": ["12 Quay Street", "4 Mill Lane"],
    "city": ["Leeds", "York"],
    "phone": ["0113 496 0120", "01904 496012"],
    "note": ["", "by post", "by phone"],
}
KEYS = "abcdefghijkl"


class History:
    def __init__(self, scene, seed):
        self.scene, self.chance = scene, random.Random(seed)
        self.rows = {key: self.new_row(key) for key in KEYS[:9]}
        self.fields, self.overrides, self.removed, self.erased, self.keys = 4, [], {}, set(), {}
        self.members, self.anchors, self.ages, self.last_members, self.steps = {}, {}, {}, {}, []
        self.checked_rows = {}
        scene.matched(self.frame().write_csv(), RULE_SETS[self.fields])
        self.check()

    def new_row(self, key):
        return {"id": key} | {
            name: self.chance.choices(some, [3, 1, 1][: len(some)])[0] for name, some in CHOICES.items()
        }

    def frame(self):
        return pl.DataFrame(self.chance.sample(list(self.rows.values()), len(self.rows)))

    def answers(self):
        # An erased record loses its key, so each is noted while it has one.
        self.keys = dict(Record.objects.values_list("pk", "key")) | self.keys
        labels = Label.objects.order_by("left", "right").values_list("left", "right", "verdict")
        return {frozenset([self.keys[left], self.keys[right]]): verdict for left, right, verdict in labels}

    def oracle(self):
        return Oracle(self.rows, self.answers(), self.fields)

    def most_answered(self):
        """The record whose going would matter most."""
        answers = self.answers()
        return max(sorted(self.rows), key=lambda key: sum(key in pair for pair in answers) + 2 * self.chance.random())

    def load(self):
        for key in self.chance.sample(sorted(set(KEYS) - self.erased), 3):
            if self.rows.pop(key, None) is None or self.chance.random() < 0.6 or len(self.rows) < 5:
                self.rows[key] = self.new_row(key)
        self.scene.load(self.frame().write_csv())
        assert self.scene.run().published_at

    def change(self, row):
        self.scene.change(pl.DataFrame([row]).write_csv())
        assert self.scene.run().published_at

    def remove(self):
        if len(self.rows) > 5:
            key = self.most_answered()
            self.removed[key] = self.rows.pop(key)
            self.change({"id": key, "_removed": "yes"})

    def bring_back(self):
        if keys := sorted(self.removed.keys() - self.rows.keys()):
            key = self.chance.choice(keys)
            self.rows[key] = self.removed.pop(key)
            self.change(self.rows[key])

    def erase(self):
        if len(self.rows) > 5 and len(self.erased) < 3:
            key = self.most_answered()
            erase_record(self.scene.record(key), None)
            del self.rows[key]
            self.removed.pop(key, None)
            self.erased.add(key)
            for made in self.overrides:
                made["value"] = None if key in made["for"] | made["heirs"] else made["value"]

    def rerun(self):
        self.fields = self.chance.choice([3, 4])
        self.scene.use(RULE_SETS[self.fields])
        assert self.scene.run().published_at

    def answer_twice(self):
        """About one record and any two others, which makes a chain."""
        one, *others = self.chance.sample(sorted(self.rows), 3)
        for other, answer in zip(others, ["match", self.chance.choice(["match", "distinct"])], strict=True):
            before = self.oracle()
            with suppress(Contradiction), transaction.atomic():
                self.scene.label([(one, other, answer)], origin="search")
            said = {} if before.refuses(one, other, answer) else {frozenset([one, other]): answer}
            assert self.answers() == before.answers | said

    def decide(self):
        if tasks := list(waiting(Publication.of(self.scene.campaign)).order_by("pk")):
            task = self.chance.choice(tasks)
            self.scene.decide(task.left.key, task.right.key, self.chance.choice(["match", "distinct", "unsure"]))

    def split(self):
        if merged := sorted(key for keys in self.members.values() if len(keys) > 1 for key in keys):
            key = self.chance.choice(merged)
            undecided = {f"side-{one.pk}": "ask" for one in self.scene.campaign.overrides.all()}
            address = self.scene.url("split", self.scene.ids()[key])
            self.scene.posted(None, address, {"record": self.scene.record(key).pk, **undecided})
            ids, (was,) = self.scene.ids(), (keys for keys in self.members.values() if key in keys)
            assert all(ids[other] != ids[key] for other in was - {key})

    def merge(self):
        if len(self.members) > 1:
            one, other = (min(keys) for keys in self.chance.sample(sorted(map(sorted, self.members.values())), 2))
            response = self.scene.merge(one, other)
            assert self.scene.ids()[one] == self.scene.ids()[other] or "stewards have answered" in text(response)

    def override(self):
        key, value = self.chance.choice(sorted(self.rows)), f"typed {len(self.steps)}"
        entity_id = self.scene.ids()[key]
        self.scene.override(key, note=value)
        action = self.scene.campaign.actions.latest("pk").pk
        keys = self.members[entity_id]
        replaced = self.typed_for(keys)
        decided = keys | (replaced["for"] & replaced["away"] if replaced else set())
        made = {"action": action, "value": value, "for": keys, "decided": decided}
        self.overrides.append(made | {"away": set(), "heirs": set(), "rows": {}, "links": set()})

    def standing_overrides(self):
        undone = set(self.scene.campaign.actions.values_list("undoes", flat=True))
        return [made for made in self.overrides if made["action"] not in undone]

    def is_intact(self, made, keys):
        """Whether these are all who hold a value, no heir has changed, and no answer that led to an heir has gone."""
        holders, answers = (made["for"] - made["away"]) | made["heirs"], self.answers()
        is_unchanged = all(self.checked_rows.get(key) is made["rows"][key] for key in made["heirs"])
        return holders and holders <= keys and is_unchanged and all(answers.get(p) == "match" for p in made["links"])

    def leave_typed_values_with_those_that_stay(self):
        present, matches = self.rows.keys(), {pair for pair, answer in self.answers().items() if answer == "match"}
        for made in self.standing_overrides():
            entity = next((keys for keys in self.members.values() if self.is_intact(made, keys)), set())
            if made["for"] & made["away"] & present:
                made["heirs"] = set()
            made["away"] = made["away"] - present if (made["for"] & made["away"]) - present else set()
            made["links"] = {pair for pair in made["links"] if pair & made["away"]}
            if (made["for"] | made["heirs"]) & (entity - present):
                linked = entity - present
                for _ in matches:
                    linked = linked.union(*(pair for pair in matches if pair & linked))
                made["away"] |= linked - present
                made["links"] |= {pair for pair in matches if pair & (linked - present)}
                own = made["for"] - made["away"]
                stays = any(key not in entity or self.rows.get(key) == self.checked_rows[key] for key in own)
                made["heirs"] = set() if stays else own or (entity & present) or made["heirs"]
                made["rows"] |= {key: self.checked_rows[key] for key in made["heirs"]}
        self.checked_rows = {
            key: was if (was := self.checked_rows.get(key)) == row else dict(row) for key, row in self.rows.items()
        }

    def typed_for(self, keys):
        """The latest value that these records hold, unless it was typed over for the same records."""
        standing, found = self.standing_overrides(), None
        for at, made in enumerate(standing):
            known = made["decided"] | made["heirs"]
            holders = (made["for"] - made["away"]) | made["heirs"]
            later = [one["decided"] | one["heirs"] for one in standing[at + 1 :] if one["decided"] <= known]
            is_typed_over = any(holders <= decided or made["for"] <= decided for decided in later)
            if made["value"] and self.is_intact(made, keys) and not is_typed_over:
                found = made
        return found

    def undo(self):
        if actions := list(self.scene.campaign.actions.exclude(kind="undo").filter(undone_by=None).order_by("pk")):
            self.scene.posted(None, self.scene.url("undo", self.chance.choice(actions).pk), {})

    def do_and_undo(self):
        before, count = self.scene.export("golden"), self.scene.campaign.actions.count()
        self.chance.choice([self.decide, self.split, self.merge, self.override])()
        if self.scene.campaign.actions.count() > count:
            self.check()
            self.scene.undo_last()
            assert self.scene.export("golden") == before

    def step(self, step=None):
        of_records = [self.load, self.remove, self.remove, self.bring_back, self.erase, self.rerun]
        of_people = [self.answer_twice, self.answer_twice, self.decide, self.split, self.merge, self.override]
        step = step or self.chance.choice([*of_records, *of_people, self.undo, self.do_and_undo])
        answers = self.answers()
        self.steps.append(step.__name__)
        step()
        work()
        assert step not in of_records or self.answers() == answers
        self.check()

    def check(self):
        ids, golden = self.scene.ids(), {row["entity_id"]: row for row in self.scene.export("golden")}
        members = defaultdict(set)
        for key, entity_id in ids.items():
            members[entity_id].add(key)
        oracle, asked = self.oracle(), waiting(Publication.of(self.scene.campaign)).values_list("left", "right")
        oracle.check_entities(list(members.values()))
        oracle.check_questions(list(members.values()), {frozenset(map(self.keys.get, pair)) for pair in asked})
        self.check_ids(ids, members, golden)
        self.leave_typed_values_with_those_that_stay()
        self.check_rebuild(oracle.answers, members, golden)
        self.members = dict(members)

    def leads_to(self, entity_id):
        response = self.scene.steward.get(self.scene.url("entity", entity_id), follow=True)
        return response.context["golden"].entity_id if response.status_code == 200 else None

    def check_ids(self, ids, members, golden):
        # An id whose survivor has left its source goes to a part of the rest, and which one the model does not follow.
        self.anchors = {entity_id: key for entity_id, key in self.anchors.items() if key in ids}
        staying = {entity_id: keys & ids.keys() for entity_id, keys in self.members.items()}
        known = set().union(*staying.values())
        for entity_id, keys in members.items():
            wholly = [was for was, some in staying.items() if some and some <= keys]
            if keys & known and keys & known == set().union(*(staying[was] for was in wholly)):
                assert entity_id in wholly
                assert self.ages[entity_id] == min(self.ages[was] for was in wholly)
            if entity_id in self.ages:
                assert keys & self.last_members[entity_id], "an id has passed to another entity"
            else:
                self.ages[entity_id], self.anchors[entity_id] = len(self.steps), golden[entity_id]["survivor_key"]
            self.last_members[entity_id] = keys
        for entity_id, key in self.anchors.items():
            assert ids[key] == (entity_id if entity_id in members else self.leads_to(entity_id))

    def check_rebuild(self, answers, members, golden):
        labels = [
            {"left_key": left, "right_key": right, "label": answer}
            | {"left_removed": left not in self.rows, "right_removed": right not in self.rows}
            for pair, answer in answers.items()
            for left, right in [sorted(pair)]
        ]
        rules = matching.parse_rules(RULE_SETS[self.fields])
        rebuilt = matching.match(self.frame(), rules, id_column="id", labels=pl.DataFrame(labels) if labels else None)
        groups = {
            frozenset(keys): one for one, keys in rebuilt.crosswalk.group_by("entity_id").agg("source_key").rows()
        }
        assert groups.keys() == set(map(frozenset, members.values()))
        for entity_id, keys in members.items():
            expected = (
                rebuilt.golden.filter(entity_id=groups[frozenset(keys)])
                .fill_null("")
                .select(*CHOICES)
                .row(0, named=True)
            )
            expected |= {"note": typed["value"]} if (typed := self.typed_for(keys)) else {}
            assert {name: golden[entity_id][name] for name in CHOICES} == expected


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORIES", "2"))))
def test_ids_and_answers_hold_and_a_rebuild_from_the_facts_agrees(scene, seed):
    history = History(scene, seed)
    going = history.erase if seed % 2 else history.remove
    for step in [history.answer_twice, history.answer_twice, going, *[None] * 20]:
        history.step(step)
