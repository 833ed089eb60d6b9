"""Markup in everything that a user can name or type, and then every page that links lead to."""

import csv
import io

from tests.stewardship.crawler import crawl
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.scene import work

MARK = "\"'><x-live>"


def marked_suppliers():
    """With a third doubtful pair, so that one is left for the owner while the steward holds the second."""
    header, *rows = csv.reader(io.StringIO(f"{SUPPLIERS}8,Vance Dental,1 High Street,Bath,01225 496777,"))
    marked = [[f"{row[0]}{MARK}", *(f"{value}{MARK}" for value in row[1:])] for row in rows]
    csv.writer(saved := io.StringIO()).writerows([[*header[:-1], f"note{MARK}"], *marked])
    return saved.getvalue()


def test_no_page_lets_what_users_wrote_become_markup(scene):
    scene.campaign.name = f"Suppliers{MARK}"
    scene.campaign.save()
    scene.use(RULES.replace("four fields", f"four{MARK}"))
    scene.owner.post(scene.upload(marked_suppliers(), f"erp{MARK}.csv"), {"name": f"erp{MARK}", "key": "id"})
    scene.run()
    question = scene.ask()
    scene.steward.post(scene.url("comment", question["task"].pk), {"text": f"Look{MARK}"})
    scene.answer(question, "match")
    work()
    more = [scene.upload(marked_suppliers(), f"crm{MARK}.csv"), f"{scene.url('entities')}?q=Norcross{MARK}"]
    pages = {kind: page.html for kind, page in crawl(scene.owner, ["/", *more]).items()}
    assert [kind for kind, page in pages.items() if "<x-live" in page] == []
    showing = {kind[0] for kind, page in pages.items() if "&lt;x-live" in page.rpartition("<main")[2]}
    assert showing >= {"campaigns", "preview", "sources", "review", "entities", "entity", "task", "label", "log"}
