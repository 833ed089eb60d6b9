"""A campaign of made-up suppliers whose truth is known, and an auditor who knows it."""

import csv
import io
from collections import Counter
from itertools import combinations

from django.core.files.uploadedfile import SimpleUploadedFile

from stewardship.commands.demo import made_up_suppliers
from tests.stewardship.scene import rows, text, work

TRUTH = made_up_suppliers(120).drop("id", "source").with_row_index("id", 1).cast({"id": str})
SUPPLIERS = TRUTH.drop("entity").write_csv()
ENTITY = dict(TRUTH.select("id", "entity").iter_rows())
RULES = """
fields: [{name: name, type: company_name}, {name: street, type: street}, {name: city}]
blocking: {passes: [{name: city, key: city}]}
rules:
  - name: name and street
    compare: [{field: name, method: levenshtein, weight: 2}, {field: street, method: levenshtein}]
thresholds: {merge: 0.9, review: 0.6}
"""


def verdict(one, other):
    return "match" if ENTITY[one] == ENTITY[other] else "distinct"


def true_rates(scene):
    """Precision and recall, counted pair by pair."""
    merges = scene.campaign.publication.pairs().filter(score__gte=9000).values_list("left__key", "right__key")
    merged = Counter(verdict(*pair) for pair in merges)
    matches = sum(verdict(*pair) == "match" for pair in combinations(ENTITY, 2))
    return merged["match"] / merged.total(), merged["match"] / matches


def draw(scene, size, **more):
    response = scene.owner.post(scene.url("draw-sample"), {"size": size, **more}, follow=True)
    work()
    return response


def page(scene, client=None, **query):
    return (client or scene.owner).get(scene.url("quality"), query)


def quality(scene):
    return page(scene).context["quality"]


def sheet(scene):
    return rows(scene.steward.get(scene.url("export-sample")))


def as_csv(table, **dialect):
    file = io.StringIO()
    writer = csv.DictWriter(file, list(table[0]), **dialect)
    writer.writeheader()
    writer.writerows(table)
    return file.getvalue()


def check(scene, content, name="labels.csv", client=None, **more):
    """Upload a file. Gives the page of its report, or whatever refused it."""
    upload = SimpleUploadedFile(name, content if isinstance(content, bytes) else content.encode())
    client = client or scene.owner
    return _after_work(client, client.post(scene.url("import-labels"), {"file": upload, **more}))


def check_again(scene, page, sources, **more):
    chosen = {f"source-{name.encode().hex()}": source for name, source in sources.items()}
    return _after_work(page.client, page.client.post(scene.url("import", page.context["upload"].pk), chosen | more))


def confirm(scene, page, **how):
    sent = {"token": page.context["report"].token}
    response = page.client.post(scene.url("confirm-import", page.context["upload"].pk), sent)
    return _after_work(page.client, response, **how)


def _after_work(client, response, **how):
    work(**how)
    return client.get(response.url) if response.status_code == 302 else response


def take(scene, content, name="labels.csv", client=None, **more):
    """Check a file and confirm it. Gives the report."""
    page = confirm(scene, check(scene, content, name, client, **more))
    assert page.context["upload"].action, text(page)
    return page.context["report"]


def answer_sample(scene, judge=verdict):
    if pairs := sheet(scene):
        take(scene, as_csv([row | {"label": judge(row["left_key"], row["right_key"])} for row in pairs]))
    return len(pairs)
