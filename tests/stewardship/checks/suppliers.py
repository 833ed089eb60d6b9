"""Suppliers with bank details that no rule compares. Equal names and cities merge, and equal names alone are asked."""

from django.core.files.uploadedfile import SimpleUploadedFile

from stewardship.sources.loads import start_load
from tests.stewardship.api.caller import Caller

RULES = """
fields: [{name: name, type: company_name}, {name: city}]
rules:
  - name: name and city
    compare: [{field: name, method: normalised_exact, weight: 4}, {field: city, method: normalised_exact, weight: 1}]
thresholds: {merge: 0.9, review: 0.7}
survivorship: {record: most_complete}
"""
OLD, NEW, THIRD, OTHER = "DE89370400440532013000", "GB82WEST12345698765432", "NL91ABNA0417164300", "NO9386011117947"
COLUMNS = ("name", "city", "iban", "account_holder", "vat_number", "country", "note")
FIRST = {
    "1": {"name": "Norcross", "city": "Leeds", "iban": OLD, "account_holder": "Norcross Ltd", "country": "GB"},
    "2": {"name": "Norcross", "city": "Leeds"},
    "3": {"name": "Tilney", "city": "York", "iban": OTHER, "vat_number": "DE136695976", "country": "Narnia"},
    "4": {"name": "Oakes", "city": "Hull", "country": "narnia "},
    "5": {"name": "Vance", "city": "Bath"},
}
FULLER = {
    "name": "Norcross",
    "city": "Leeds",
    "iban": NEW,
    "account_holder": "Norcross Ltd",
    "country": "GB",
    "note": "x",
}


def as_csv(records):
    lines = ([key, *(values.get(column, "") for column in COLUMNS)] for key, values in records.items())
    return "".join(",".join(line) + "\n" for line in (["id", *COLUMNS], *lines))


class Suppliers:
    def __init__(self, scene):
        self.scene, self.records = scene.matched_copy(as_csv(FIRST), RULES), dict(FIRST)
        self.api, self.owner_api = (Caller(client.user, scene.campaign) for client in (scene.steward, scene.owner))

    def load(self, changes, *, full=False):
        """Change some records' values, or remove those with None, and match again."""
        merged = self.records | {key: own and self.records.get(key, {}) | own for key, own in changes.items()}
        self.records = {key: values for key, values in merged.items() if values}
        upload = SimpleUploadedFile("erp.csv", as_csv(self.records).encode())
        start_load(self.scene.campaign, upload, self.scene.owner.user, "erp", max_removed=100, force=True)
        self.owner_api.post(f"runs?full={full}", 202)
        assert self.scene.campaign.runs.latest("pk").published_at, self.scene.campaign.runs.latest("pk").job.error

    def iban(self, key="1"):
        return self.scene.golden(key)["iban"]

    def tasks(self):
        return [self.api.get(f"tasks/{one['id']}") for one in self.api.get("tasks", kind="guarded")["items"]]

    def answer(self, accept, task=None, status=200):
        task = task or self.tasks()[0]
        return self.api.post(f"tasks/{task['id']}/answer", status, accept=accept, seen=task["seen"])

    def demand(self, **columns):
        return self.owner_api.post("checks", method="PATCH", columns=columns)

    def violations(self):
        keys = {entity_id: key for key, entity_id in reversed(self.scene.ids().items())}
        return sorted((keys[one["entity_id"]], one["column"]) for one in self.api.get("violations")["items"])
