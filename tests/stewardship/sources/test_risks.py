"""A load that looks like a mistake needs a second step, wherever it comes from."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from stewardship.retention.erasure import erase_record
from stewardship.sources.models import Load
from tests.stewardship.api.caller import Caller
from tests.stewardship.browser_forms import form_with
from tests.stewardship.scene import text, work
from tests.stewardship.sources.sending import csv, firms, names, send

FIRMS = ["Acme", "Selby", "Vance", "Oakes", "Tilney", "Wren"]


def file(keys, firms=FIRMS):
    return "id,name,country\n" + "".join(f"{key},{firm},GB\n" for key, firm in zip(keys, firms, strict=False))


@pytest.mark.parametrize(("kept", "is_risky"), [(2, True), (3, False)])
def test_the_page_removes_over_half_of_a_source_only_once_a_box_is_ticked(ruled, kept, is_risky):
    send(ruled, file("123456"), key="id")
    form = form_with(ruled.owner.get(ruled.upload(file("123456"[:kept]))), "seen")
    response = form.send(ruled.owner)
    work()
    assert ("would remove 4 of the 6 records of erp" in text(response)) == is_risky
    assert len(names(ruled)) == (6 if is_risky else kept)
    form.send(ruled.owner, {"accept-removal-4": "on"})
    work()
    assert len(names(ruled)) == kept


def test_the_api_has_the_same_guard_and_two_ways_past_it(ruled):
    def error(keys, **how):
        load = api.upload(source="erp", file=SimpleUploadedFile("e.csv", file(keys).encode()), **how)
        work()
        return api.get(f"loads/{load['id']}")["error"]

    api = Caller(ruled.owner.user, ruled.campaign)
    for way in ({"max_removed": 70}, {"force": True}):
        assert error("123456", key="id") == ""
        assert "would remove 4 of the 6" in error("12")
        assert (error("12", **way), len(names(ruled))) == ("", 2)


def test_a_preview_that_another_load_has_overtaken_loads_nothing(ruled):
    send(ruled, file("12"), key="id")
    form = form_with(ruled.owner.get(address := ruled.upload(file("12"))), "seen")
    send(ruled, file("1234"))
    for _ in range(2):
        assert "another load has come first" in text(form.send(ruled.owner, follow=True))
        ruled.previewed(address)
    work()
    assert len(names(ruled)) == 4
    assert "Unchanged 2 Removed 2" in text(ruled.owner.get(address))


def test_the_worker_removes_no_more_than_was_accepted(ruled):
    send(ruled, file("123456"), key="id")
    ruled.owner.post(ruled.upload(file("1")), {"accept-removal-5": "on"})
    assert Load.objects.filter(accepted_risks={"removal": 5}).update(accepted_risks={"removal": 4})
    work()
    assert "would remove 5 of the 6" in ruled.campaign.loads.latest("pk").job.error
    assert len(names(ruled)) == 6


def test_another_system_with_the_same_file_name_and_keys_does_not_overwrite_the_first(ruled):
    send(ruled, file("123456"), None, "export.csv", key="id")
    others = [f"{firm}ton Ltd" for firm in FIRMS]
    assert "would overwrite 6 of the 6 records" in send(ruled, file("123456", others), None, "export.csv").job.error
    edited = file("123456", [*others[:2], *map(str.upper, FIRMS[2:])]).replace("GB", "UK")
    assert send(ruled, edited, None, "export.csv", max_removed=0).counts["changed"] == 6


@pytest.mark.parametrize("delta", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "how"),
    [
        ("007", "7", "without their leading zeros"),
        ("7", "007", "without their leading zeros"),
        ("C-007", "C-7", "without their leading zeros"),
        ("7", "7.0", "without a final .0"),
        ("ab7", "AB7", "in lower case"),
        ("C 07", "C7", "without their spaces and without their leading zeros"),
    ],
)
def test_even_one_key_that_is_written_another_way_stops_a_load(ruled, old, new, how, delta):
    send(ruled, file([old, *"12345"]), key="id")
    error = send(ruled, file([new, *"12345"]), delta=delta).job.error
    assert f"look the same {how}: the file has {new!r} for {old!r}" in error
    assert set(names(ruled)) == {old, *"12345"}


def test_a_removal_whose_key_lost_its_zeros_is_not_passed_over(ruled):
    send(ruled, file(["007", *"12345"]), key="id")
    assert "'7' for '007'" in send(ruled, "id,_removed\n7,yes\n", delta=True).job.error


def test_keys_that_look_alike_on_other_firms_are_other_records(ruled):
    send(ruled, file(["007", *"12345"]), key="id")
    assert send(ruled, file(["7"], ["Norcross"]), delta=True).counts["new"] == 1
    assert send(ruled, file(["07", *"12345"], ["Quillon", *FIRMS[1:]])).counts["removed"] == 2


def test_the_preview_takes_a_file_without_its_zeros_for_its_source_and_says_so(ruled):
    send(ruled, file(f"00{key}" for key in "123456"), key="id")
    page = text(ruled.owner.get(ruled.upload(file("123456"), "from excel.csv")))
    assert "look the same without their leading zeros" in page
    assert "New 6 Changed 0 Unchanged 0 Removed 6" in page


def test_an_erased_record_does_not_return_under_a_key_without_its_zeros(ruled):
    send(ruled, file(f"00{key}" for key in "123456"), key="id")
    erase_record(ruled.record("001"), None)
    assert send(ruled, file("123456"), force=True).counts["erased"] == 1


def test_a_file_without_a_column_that_the_rules_need_is_refused_unless_another_stands_for_it(ruled):
    send(ruled, file("123456"), key="id")
    renamed = file("123456").replace("name", "firm")
    assert "lacks the column 'name', which the rules need" in send(ruled, renamed, force=True).job.error
    form = form_with(ruled.owner.get(ruled.upload(renamed)), "seen")
    assert "lacks the column 'name', which the rules need" in text(form.send(ruled.owner, {"column-1": ""}))
    form.send(ruled.owner)
    assert ruled.run().summary["records"] == 6


def test_one_of_two_sources_loses_a_column_that_the_rules_need_only_when_forced(ruled):
    assert "No run can succeed" in send(ruled, "id,city\n1,York\n", "web", key="id").job.error
    for source in ("erp", "crm"):
        send(ruled, file("12"), source, key="id")
    assert "crm would lose those values" in send(ruled, "id,country\n1,GB\n2,GB\n", "crm").job.error
    assert send(ruled, "id,country\n1,GB\n2,GB\n", "crm", force=True).counts["changed"] == 2
    assert send(ruled, "id,city\n1,York\n", "web", key="id").counts["new"] == 1


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("id,account,name", lambda at, name, _: (at * at, f"A-{10_000 + at * at}", name)),
        (",id,name", lambda at, name, _: (at, 7 * at * at + 3, name)),
        ("id,since,name,city", lambda at, *firm: (at, f"2020-01-{at + 1:02}", *firm)),
    ],
    ids=["a function of the key", "an index", "one value of three"],
)
def test_values_that_any_system_would_have_do_not_let_other_firms_overwrite_a_source(ruled, header, row):
    north, south = (csv(header, (row(at, *firm) for at, firm in enumerate(firms(30, seed)))) for seed in (1, 2))
    send(ruled, north, key="id")
    assert "would overwrite 30 of the 30 records" in send(ruled, south).job.error
    assert "does not look like a later export" in text(ruled.owner.get(ruled.upload(south, "erp.csv")))


def test_a_record_that_keeps_its_name_is_not_overwritten_when_all_its_numbers_change(ruled):
    for night in (1, 2):
        rows = ((at, name, *(f"{at * at}.{night}{n}" for n in "123")) for at, (name, _) in enumerate(firms(30)))
        load = send(ruled, csv("id,name,balance,due,paid", rows), key="id")
    assert load.report == "0 new, 30 changed, 0 unchanged, 0 removed"


@pytest.mark.parametrize("gone", [0, 25])
def test_keys_that_pass_to_other_stored_records_need_a_second_step(ruled, gone):
    rows = firms(30)
    send(ruled, csv("id,name,city", ((at, *firm) for at, firm in enumerate(rows))), key="id")
    del rows[gone]
    later = csv("id,name,city", ((at, *firm) for at, firm in enumerate(rows)))
    risk = f"gives {29 - gone} keys of erp to rows that the source has under other keys"
    assert risk in send(ruled, later).job.error
    assert risk in text(ruled.owner.get(ruled.upload(later)))
    assert send(ruled, later, force=True).counts["changed"] == 29 - gone
