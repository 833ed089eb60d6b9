"""A campaign with a fixed cast, worked through its pages. Steps are performed in this process, as a worker would."""

import csv
import html
import io
import re
from pathlib import Path

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

import matching
from stewardship.accounts.models import User
from stewardship.campaigns.changes import add_version
from stewardship.campaigns.models import Campaign
from stewardship.jobs.attempts import perform
from stewardship.jobs.models import Step
from stewardship.labels.decisions import Claim, record
from stewardship.pipeline import decisions
from stewardship.review import teaching
from stewardship.review.questions import question_of
from stewardship.runs.models import Publication
from stewardship.sources.loads import start_load
from stewardship.sources.models import Record, RecordVersion
from stewardship.sources.previews import load_ahead
from stewardship.sources.tables import with_keys
from stewardship.tasks import STEP_HANDLERS
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.snapshots import build_once


def work(until=None, handlers=STEP_HANDLERS):
    """Perform queued steps, stopping short of the first of the kind `until`, and then apply decisions and refit."""
    while (step := Step.objects.filter(state="queued").order_by("pk").first()) and step.kind != until:
        perform(step.pk, handlers)
    for campaign in Campaign.objects.filter(pk__in=list(decisions.campaigns_behind())):
        decisions.apply_decisions(campaign)
    for campaign in Campaign.objects.filter(pk__in=list(teaching.campaigns_behind())):
        teaching.refit(campaign)


def text(response):
    """What a page says, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", response.content.decode())).split())


def rows(response):
    return list(csv.DictReader(io.StringIO(b"".join(response.streaming_content).decode("utf-8-sig"), newline="")))


def signed_in(name, **more):
    client = Client()
    client.user = User.objects.create_user(name, **more)
    client.force_login(client.user)
    return client


class Scene:
    def __init__(self):
        # Open to all its members, as one that the first release stored is. `protected` gives a new one's settings.
        self.campaign = Campaign.objects.create(name="Suppliers", masks_found=False, export_from="viewer")
        self.owner, self.steward, self.teammate, self.outsider = map(
            signed_in, ("owner", "steward", "teammate", "outsider")
        )
        for client, role in ((self.owner, "owner"), (self.steward, "steward"), (self.teammate, "steward")):
            self.campaign.members.create(user=client.user, role=role)

    def member(self, role, name=None):
        client = signed_in(name or f"another-{role}")
        self.campaign.members.create(user=client.user, role=role)
        return client

    def protected(self):
        new = Campaign()
        Campaign.objects.filter(pk=self.campaign.pk).update(masks_found=new.masks_found, export_from=new.export_from)
        self.campaign.refresh_from_db()
        return self

    def url(self, name, *arguments):
        return reverse(name, args=[self.campaign.pk, *arguments])

    def upload(self, content, file_name="erp.csv", choices=""):
        """Gives the address of the preview."""
        upload = SimpleUploadedFile(file_name, content if isinstance(content, bytes) else content.encode())
        self.owner.post(self.url("sources"), {"tables": upload})
        return self.previewed(self.url("preview", self.campaign.loads.latest("pk").pk) + choices)

    def previewed(self, address):
        """Have the preview at this address made, after any load that it waits for."""
        if load_ahead(self.campaign):
            work()
        self.owner.get(address, headers={"HX-Request": "true"})
        while step := Step.objects.filter(state="queued", kind="preview").order_by("pk").first():
            perform(step.pk, STEP_HANDLERS)
        return address

    def load(self, content=SUPPLIERS, source="erp", key="id", **more):
        """Into the source of this name, accepting any risk."""
        into = self.campaign.sources.filter(name=source).first()
        address = self.upload(content, f"{source}.csv", f"?into={into.pk if into else 0}")
        response = self.owner.post(address, sent := {"name": source, "key": key, **more})
        if boxes := re.findall(r'name="(accept-[\w-]+)"', response.content.decode()):
            response = self.owner.post(address, sent | dict.fromkeys(boxes, "on"))
        assert response.status_code == 302, text(response)
        work()
        return self.campaign.loads.latest("pk")

    def change(self, content, source="erp", **how):
        """Load a file of changes."""
        upload = SimpleUploadedFile("changes.csv", content.encode())
        load = start_load(self.campaign, upload, self.owner.user, source, delta=True, **how)
        work()
        return self.campaign.loads.get(pk=load.pk)

    def use(self, rules=RULES):
        return add_version(self.campaign, with_keys(matching.parse_rules(rules), self.campaign), self.owner.user)

    def run(self, **how):
        self.owner.post(self.url("start-run"))
        work(**how)
        return self.campaign.runs.latest("pk")

    def matched(self, content=SUPPLIERS, rules=RULES):
        # With rules in place first, none are proposed, which would take most of a test's time.
        self.use(rules)
        upload = SimpleUploadedFile("erp.csv", content if isinstance(content, bytes) else content.encode())
        start_load(self.campaign, upload, self.owner.user, "erp", key="id")
        run = self.run()
        assert run.published_at, run.job.error
        return self

    def matched_copy(self, content=SUPPLIERS, rules=RULES):
        """As `matched`, for fixtures that many tests share: all but the first are spared the run."""
        build_once((content, rules), lambda: self.matched(content, rules), Path(default_storage.path("")))
        # What a process remembers of a run goes by this time.
        self.campaign.runs.update(published_at=timezone.now())
        self.campaign = Campaign.objects.get(pk=self.campaign.pk)
        return self

    def export(self, name):
        return rows(self.owner.get(self.url(f"export-{name}"), {"exact": ""}))

    def ids(self):
        return {row["source_key"]: row["entity_id"] for row in self.export("crosswalk")}

    def groups(self):
        """The groups of several records, each as its keys joined by +."""
        members = {}
        for key, entity_id in self.ids().items():
            members.setdefault(entity_id, []).append(key)
        return sorted("+".join(sorted(keys)) for keys in members.values() if len(keys) > 1)

    def ask(self, client=None, page="review"):
        """The question that a steward is given, or None."""
        content = (client or self.steward).get(self.url(page)).content.decode()
        found = re.search(r'data-task="(\d+)".*?name="seen" value="([\d ]+)"', content, re.DOTALL)
        return found and {"task": self.campaign.tasks.get(pk=found[1]), "seen": found[2]}

    def question(self, one, other, queue="review"):
        keys = {"left__key__in": [one, other], "right__key__in": [one, other]}
        task = self.campaign.tasks.get(**keys, queue=queue)
        return {"task": task, "seen": " ".join(map(str, question_of(task, Publication.of(self.campaign)).seen))}

    def answer(self, question, answer, client=None, route="answer", **more):
        sent = {"seen": question["seen"], "answer": answer, **more}
        return (client or self.steward).post(self.url(route, question["task"].pk), sent, headers={"HX-Request": "true"})

    def decide(self, one, other, answer, client=None):
        response = self.answer(self.question(one, other), answer, client)
        work()
        return response

    def record(self, key):
        return Record.objects.get(source__campaign=self.campaign, key=key)

    def label(self, answers, origin="import"):
        """Label pairs of keys outside any task."""
        action = self.campaign.actions.create(kind="import", by=self.owner.user)
        versions = RecordVersion.objects.filter(record__source__campaign=self.campaign, until=None)
        seen = {key: (record, pk) for key, record, pk in versions.values_list("record__key", "record", "pk")}
        record(action, [Claim(dict([seen[one], seen[other]]), verdict, origin) for one, other, verdict in answers])
        return action

    def undo(self, client=None, page="review"):
        client = client or self.steward
        last = client.get(self.url(page)).context["last"]
        return client.post(self.url("undo", last.action_id), headers={"HX-Request": "true"})

    def undo_last(self, client=None):
        action = self.campaign.actions.exclude(kind="undo").filter(undone_by=None).latest("pk")
        return self.posted(client, self.url("undo", action.pk), {})

    def posted(self, client, address, sent):
        response = (client or self.steward).post(address, sent)
        work()
        return response

    def golden(self, key):
        return next(row for row in self.export("golden") if row["entity_id"] == self.ids()[key])

    def split(self, key, client=None):
        return self.posted(client, self.url("split", self.ids()[key]), {"record": self.record(key).pk})

    def merge(self, one, other):
        address = f"{self.url('merge', self.ids()[one])}?with={self.ids()[other]}"
        seen = " ".join(str(entity.golden.members) for entity in self.steward.get(address).context["both"])
        return self.posted(None, address, {"seen": seen})

    def override(self, key, **typed):
        address = self.url("override", self.ids()[key])
        sent = {
            "column": list(typed),
            "seen": " ".join(map(str, self.steward.get(address).context["entity"].versions.values())),
        }
        for at, value in enumerate(typed.values()):
            sent |= {f"choice-{at}": "typed", f"typed-{at}": value}
        return self.posted(None, address, sent)

    def configure(self, **workflow):
        sent = {"double_percent": 0, "lease_minutes": 10} | workflow
        assert self.owner.post(self.url("workflow"), sent).status_code == 302
