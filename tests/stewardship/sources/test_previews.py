import polars as pl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from stewardship.jobs.models import Job
from stewardship.sources import previews
from stewardship.sources.keys import likely_key
from stewardship.web import uploads
from tests.stewardship.api.caller import Caller
from tests.stewardship.browser_forms import form_with
from tests.stewardship.examples import SUPPLIERS
from tests.stewardship.scene import text, work
from tests.stewardship.sources.sending import names, send

NORTH = "id,name,city\n1,Acme,York\n2,Selby,Hull\n3,Vance,Leeds\n4,Oakes,Ripon\n"
SOUTH = "id,name,city\n1,Wren,Rye\n2,Tilney,Bath\n3,Quillon,Deal\n4,Radton,Hove\n"


def confirm(scene, address):
    """Press the button, with all left as the page has it."""
    response = form_with(scene.owner.get(scene.previewed(address)), "seen").send(scene.owner)
    assert response.status_code == 302, text(response)
    return response.url


def sizes(scene):
    work()
    return {source.name: source.current_load().counts["records"] for source in scene.campaign.sources.all()}


def test_only_a_worker_parses_an_upload(ruled, monkeypatch):
    with monkeypatch.context() as web:
        web.setattr(uploads, "parse_table", None)
        sent = {"tables": SimpleUploadedFile("erp.csv", NORTH.encode())}
        waiting = ruled.owner.post(ruled.url("sources"), sent, follow=True)
    assert "Read the file and count its changes waiting for a worker" in text(waiting)
    assert b'hx-trigger="every' in waiting.content
    work()
    with monkeypatch.context() as web:
        web.setattr(uploads, "parse_table", None)
        confirm(ruled, waiting.wsgi_request.path)
        file = SimpleUploadedFile("crm.csv", SOUTH.encode())
        Caller(ruled.owner.user, ruled.campaign).upload(source="crm", key="id", file=file)
    assert sizes(ruled) == {"erp": 4, "crm": 4}
    assert not Job.objects.filter(steps__kind="preview").exists()


def test_a_preview_does_not_wait_for_a_run(matched):
    matched.owner.post(matched.url("start-run"))
    assert "Unchanged 7" in text(matched.owner.get(matched.upload(SUPPLIERS)))
    assert matched.campaign.runs.latest("pk").job.unfinished


def test_a_preview_that_fails_says_why_and_can_be_tried_again(ruled, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(previews, "examine", lambda *_: 1 / 0)
        address = ruled.upload(NORTH)
    assert "could not be read. The program met a fault" in text(ruled.owner.get(address))
    assert "New 4" in text(ruled.owner.get(ruled.previewed(address)))


@pytest.mark.parametrize("key", ["id", ""])
def test_a_later_export_under_another_name_is_counted_against_its_source(ruled, key):
    send(ruled, SOUTH, "crm", key=key)
    send(ruled, NORTH, "customers", key=key)
    address = ruled.upload(NORTH.replace("4,Oakes", "5,Elwell").replace("Hull", "Goole"), "customers_2026-12-30.csv")
    counts = "New 1 Changed 1 Unchanged 2 Removed 1" if key else "New 2 Changed 0 Unchanged 2 Removed 2"
    assert counts in text(ruled.owner.get(address))
    assert "Oakes" in names(ruled, "customers").values()
    confirm(ruled, address)
    assert sizes(ruled) == {"crm": 4, "customers": 4}
    assert "Elwell" in names(ruled, "customers").values()


def test_a_later_export_with_a_repeated_key_is_refused_and_makes_no_new_source(ruled):
    send(ruled, NORTH, key="id")
    assert "the key '1' is already on line 2" in text(ruled.owner.post(ruled.upload(NORTH + "1,Wren,Rye\n")))


def upload_together(scene, *contents):
    files = [SimpleUploadedFile("export.csv", content.encode()) for content in contents]
    scene.owner.post(scene.url("sources"), {"tables": files})
    return [scene.url("preview", load.pk) for load in scene.campaign.loads.filter(job=None).order_by("pk")]


def test_two_files_of_one_name_chosen_together_become_two_sources(ruled):
    following = confirm(ruled, upload_together(ruled, NORTH, SOUTH)[0])
    assert "Waiting for export.csv" in text(ruled.owner.get(following))
    confirm(ruled, following)
    assert sizes(ruled) == {"export": 4, "export 2": 4}


@pytest.mark.parametrize("order", [1, -1])
def test_overlapping_files_chosen_together_become_two_sources_once_a_box_is_ticked(ruled, order):
    first, second = upload_together(ruled, NORTH, NORTH.replace("4,Oakes", "5,Wren"))[::order]
    confirm(ruled, first)
    work()
    form = form_with(ruled.owner.get(ruled.previewed(second)), "seen")
    assert "has 3 of the records of export, and as a new source" in text(form.send(ruled.owner))
    assert sizes(ruled) == {"export": 4}
    form.send(ruled.owner, {"accept-copy-3": "on"})
    assert sizes(ruled) == {"export": 4, "export 2": 4}


def test_two_versions_of_an_existing_source_chosen_together_both_go_into_it(ruled):
    send(ruled, NORTH, key="id")
    for address in upload_together(ruled, NORTH + "5,Wren,Rye\n", NORTH + "5,Wren,Rye\n6,Tilney,Bath\n"):
        confirm(ruled, address)
        work()
    assert sizes(ruled) == {"erp": 6}


def test_a_later_file_with_the_name_and_keys_of_a_source_but_other_firms_is_a_new_source(ruled):
    for content in (NORTH, SOUTH):
        confirm(ruled, ruled.upload(content, "export.csv"))
        work()
    assert (names(ruled, "export")["1"], names(ruled, "export 2")["1"]) == ("Acme", "Wren")


def test_an_upload_that_is_sent_twice_waits_once(ruled):
    form = form_with(ruled.owner.get(ruled.url("sources")), "csrfmiddlewaretoken")
    for _ in range(2):
        ruled.owner.post(ruled.url("sources"), form.values | {"tables": SimpleUploadedFile("erp.csv", NORTH.encode())})
    assert ruled.campaign.loads.count() == 1


def test_a_unique_column_is_offered_as_the_key_wherever_it_stands(ruled):
    content = "name,city,Kunde\n" + "".join(f"Firm {'ab'[at % 2]},York,C {at:05}\n" for at in range(1, 6))
    confirm(ruled, ruled.upload(content))
    work()
    assert "C 00001" in names(ruled)


@pytest.mark.parametrize(
    ("columns", "key"),
    [
        ({"name": ["Acme", "Selby"], "Debitor": ["10442", "10443"]}, "Debitor"),
        ({"row": ["1", "2"], "Customer No": ["C 00001", "C 00002"]}, "Customer No"),
        ({"account": ["4410", "4411"], "id": ["a", "b"]}, "id"),
        ({"credit": ["500", "750"], "vendor code": ["V-1", "V-2"]}, "vendor code"),
        ({"phone": ["01134960120", "01904496012"], "vat": ["GB208417365", "GB208417356"]}, None),
        ({"born": ["1980-01-31", "1975-12-24"], "balance": ["12.50", "7.25"], "mail": ["a1@b.c", "a2@b.c"]}, None),
        ({"column 1": ["0", "1", "5"], "name": ["Acme", "Selby", "Wren"]}, None),
        ({"index": ["0", "1"], "Row No": ["1", "2"], "#": ["1", "2"]}, None),
        ({"turnover": ["120500", "98000", "4100250"], "paid": ["70", "1200", "355"]}, None),
        ({"turnover": ["120500", "98000", "4100250"], "Debitor": ["9", "10", "11"]}, "Debitor"),
        ({"supplier_no": ["120500", "98000", "4100250"]}, "supplier_no"),
        ({"street": ["12 Quay Street", "4 Mill Lane"]}, None),
    ],
)
def test_the_likely_key_is_a_number_that_a_system_gave_out(columns, key):
    assert likely_key(pl.DataFrame(columns).get_columns()) == key
