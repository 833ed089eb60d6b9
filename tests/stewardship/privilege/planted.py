"""A new campaign with sensitive values planted wherever a value can come to be."""

import html
import io
import re
from zipfile import ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile

from stewardship.pipeline.what_if import start_what_if
from stewardship.rules.drafts import Editing
from stewardship.sources.loads import start_load
from tests.stewardship.api.caller import Caller, pair
from tests.stewardship.scene import work

# The birth date is the first field, so that it is what lists would name a record by. No rule reads the other three.
RULES = """
fields: [{name: born, type: date}, {name: name}, {name: city}, {name: iban, type: iban}]
blocking: {passes: [{name: by birth, key: [{field: born}]}, {name: by name, key: [{field: name}]}]}
rules:
  - name: three fields
    compare: [{field: name, method: exact, weight: 6}, {field: city, method: exact, weight: 1},
              {field: born, method: exact, weight: 1}]
thresholds: {merge: 0.8, review: 0.7}
survivorship: {record: most_complete}
"""
OLD, NEW, TYPED = "DE89370400440532013000", "GB82WEST12345698765432", "NL91ABNA0417164300"
OTHER, NEAR = "NO9386011117947", "NO9386011117974"
RECORDS = f"""id,name,city,born,iban,ssn,remark
1,Norcross,Leeds,1957-03-19,{OLD},536-90-4399,quillwort
2,Norcross,Leeds,1957-03-19,,536-90-4993,quillwort
3,Tilney,York,1961-08-24,{OTHER},457-55-5462,saxifrage
4,Tilney,Hull,1961-08-27,{NEAR},457-55-5462,
5,Oakes,Bath,1949-11-23,,,
6,Oakes,Ely,1948-12-26,,,
7,Oakes,Ripon,1946-10-21,,,
8,Vance,Wells,stardate 4523,,,bladderwrack
9,Pryce,Derby,1938-05-17,,,
10,Pryce,Derby,1938-05-17,,,
"""
CHANGED = RECORDS.replace(OLD, NEW).replace("1938-05-17", "1938-07-15", 1)
TRACES = [
    *("0532013000", "12345698765432", "0417164300", "86011117", "536904", "457555462", "stardate"),
    *re.findall(r"19\d{6}", (RECORDS + CHANGED).replace("-", "")),
    *("quillwort", "saxifrage", "bladderwrack", "pennyroyal", "toadflax", "woundwort"),
]
"""What must not be found in a response, once its markup and punctuation are gone."""


def body(response):
    content = b"".join(response.streaming_content) if response.streaming else response.content
    return _unpacked(content).decode(errors="replace") + str(response.get("Location", ""))


def _unpacked(content):
    if not content.startswith(b"PK"):
        return content
    archive = ZipFile(io.BytesIO(content))
    return b" ".join(_unpacked(archive.read(name)) for name in archive.namelist())


def traces_in(response):
    """It looks in attributes, and across the marks on differing letters."""
    joined = html.unescape(re.sub(r"</?mark>", "", body(response)))
    bare = re.sub(r"[-./ ]", "", joined.lower())
    return {trace for trace in TRACES if trace in bare}


class Planted:
    def __init__(self, scene):
        self.scene = scene.protected().matched_copy(RECORDS, RULES)
        self.owner, self.steward = (Caller(client.user, scene.campaign) for client in (scene.owner, scene.steward))
        self.protect(columns={"remark": True})

    def protect(self, status=200, **change):
        found = self.owner.post("protection", status, method="PATCH", **change)
        self.scene.campaign.refresh_from_db()
        return found

    def load(self, content):
        upload = SimpleUploadedFile("erp.csv", content.encode())
        start_load(self.scene.campaign, upload, self.scene.owner.user, "erp", max_removed=100, force=True)
        self.owner.post("runs", 202)
        self.scene.campaign.refresh_from_db()
        assert self.scene.campaign.runs.latest("pk").published_at

    def with_a_past(self):
        """Labels, one of them stale, a held change, overrides, violations, queues, a sample, tasks and a what-if."""
        scene, owner, ids = self.scene, self.owner, self.scene.ids()
        scene.configure(golden_columns=["ssn"])
        pairs = [pair("9", "10", verdict="match"), pair("1", "3", verdict="distinct", relation="household")]
        owner.post("decisions", 201, pairs=[*pairs, pair("5", "8", verdict="match")])
        self.load(CHANGED)
        checks = {"iban": {"valid": True}, "remark": {"allowed": ["quillwort", "woundwort"]}}
        owner.post("checks", method="PATCH", columns=checks)
        typed = {"iban": {"typed": TYPED}, "remark": {"typed": "pennyroyal", "reason": "It says toadflax"}}
        owner.post(f"entities/{ids['9']}/override", values=typed)
        owner.post("queues", 201, name="By account", filters={"column": "iban", "value": OTHER})
        owner.post("queues", 201, name="Anywhere", filters={"value": "saxifrage"})
        owner.post("samples", 202, size=5, seed=1)
        scene.owner.post(scene.url("ask", ids["1"]), {"kind": "golden"})
        scene.owner.post(scene.url("split", ids["9"]), {"record": scene.record("9").pk})
        work()
        editing = Editing.of(scene.campaign)
        assert editing.rules
        start_what_if(scene.campaign, scene.owner.user, editing.rules.model_copy(update=_laxer(editing.rules)))
        work()
        return self


def _laxer(rules):
    return {"thresholds": rules.thresholds.model_copy(update={"merge": 0.74})}
