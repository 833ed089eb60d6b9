import html
import re
from collections import Counter, defaultdict
from urllib.parse import parse_qsl

import pytest

import matching
from stewardship.report import standing, tallies
from stewardship.report.models import Tally
from stewardship.runs.files import RunFiles
from tests.matching.examples import frame
from tests.stewardship.api.caller import Caller
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.scene import text

CRM = """id,name,street,city,phone,note
a,Norcross Ltd,12 Quay Street,Leeds,0113 496 0120,
b,Vance Medical,1 High Street,Bath,ask at desk,
c,Yarrow Inks,2 Fen Road,Ely,n/a,new
"""
PHONES = {"": "blank", "n/a": "blank", "ask at desk": "invalid"}


@pytest.fixture
def two_sources(matched):
    matched.load(CRM, "crm")
    matched.run()
    return matched


def api(scene):
    return Caller(scene.steward.user, scene.campaign)


def named(figure):
    return tuple(figure[name] for name in ("show", "source", "other_source", "column") if figure.get(name))


def counts(scene):
    return {named(figure): figure["count"] for figure in api(scene).get("report")["figures"]}


def from_exports(scene):
    """Some figures of each kind, counted from the exports."""
    sources, expected = defaultdict(list), Counter()
    for row in scene.export("crosswalk"):
        sources[row["entity_id"]].append(row["source"])
    for row in scene.export("golden"):
        own = sources[row["entity_id"]]
        expected.update([("entities",), (f"size-{len(own)}",), *[("duplicates",)] * (len(own) - 1)])
        expected[f"golden-{PHONES.get(row['phone'], 'valid')}", "phone"] += 1
        expected["golden-filled", "note"] += bool(row["note"])
        expected["overlap", "crm", "erp"] += len(set(own)) == 2
        for source in set(own):
            expected["only" if len(set(own)) == 1 else "shared", source] += 1
            expected["repeats", source] += own.count(source) - 1
    return dict(expected)


def check(scene):
    found, expected = counts(scene), from_exports(scene)
    assert {name: found[name] for name in expected} == expected


@pytest.mark.services
def test_the_figures_follow_answers_corrections_undos_and_loads(two_sources):
    scene = two_sources
    check(scene)
    changes = [
        lambda: scene.decide("3", "4", "match"),
        lambda: scene.split("a"),
        lambda: scene.override("c", phone="01353 496000", note="old"),
        lambda: tallies.catch_up(scene.campaign.pk),
        lambda: scene.merge("b", "7"),
        scene.undo_last,
        lambda: (scene.load(SUPPLIERS + "8,Yarrow Inks,2 Fen Rd,Ely,,\n"), scene.run()),
        lambda: scene.decide("5", "6", "match"),
    ]
    for change in changes:
        change()
        check(scene)
    assert scene.campaign.runs.latest("pk").changes


@pytest.mark.services
def test_every_figure_leads_to_a_list_with_that_count(two_sources):
    scene = two_sources
    scene.decide("3", "4", "match")
    page = scene.owner.get(scene.url("campaign")).text
    links = {html.unescape(one) for one in re.findall(r'href="[^"]*/entities/\?([^"]+)"', page)}
    figures, caller = api(scene).get("report")["figures"], api(scene)
    assert {named(dict(parse_qsl(one))) for one in links} == {named(one) for one in figures if one["count"]}
    for figure in (one for one in figures if one["column"] in ("", "phone")):
        query = {name: figure[name] for name in ("show", "source", "other_source", "column")}
        listed, items = scene.owner.get(scene.url("entities"), query), caller.get("entities", **query)
        assert f"{figure['title']}: {figure['count']}" in text(listed)
        rows = listed.context["rows"]
        shown = len(rows) if figure["unit"] == "entities" else sum(len(row[2][0]) + row[2][1] for row in rows)
        assert shown == items["count"] == figure["count"], figure
        assert [one["id"] for one in items["items"]] == sorted(row[0].entity_id for row in rows)
    tasks = html.unescape(re.search(r'href="([^"]*/tasks/\?[^"]+)">2<', page)[1])
    assert scene.owner.get(tasks).context["page"].paginator.count == 2


def test_a_figures_list_names_its_records_and_can_be_searched_and_paged(two_sources):
    scene, blank = two_sources, {"show": "blank", "column": "phone"}
    page = text(scene.owner.get(scene.url("entities"), blank))
    assert "Records whose phone is blank: 2 , in 2 entities" in page and "erp 3" in page and "crm c: n/a" in page
    rows = scene.owner.get(scene.url("entities"), blank | {"q": "tilney"}).context["rows"]
    assert [row[0].entity_id for row in rows] == [scene.ids()["3"]]
    first = api(scene).get("entities", limit=1, **blank)
    second = api(scene).get("entities", limit=1, after=first["next"], **blank)
    assert [one["items"][0]["id"] for one in (first, second)] == sorted(scene.ids()[key] for key in "3c")
    assert second["next"] is None


@pytest.mark.parametrize("query", [{"show": "all"}, {"show": "only", "source": "gone"}, {"show": "blank"}])
def test_a_figure_that_there_is_not_is_named(matched, query):
    assert "is not one of" in text(matched.owner.get(matched.url("entities"), query))
    assert "is not one of" in api(matched).get("entities", 422, **query)["detail"]


def test_match_gives_the_same_figures(two_sources):
    result = matching.match({"erp": frame(SUPPLIERS), "crm": frame(CRM)}, matching.parse_rules(RULES), id_column="id")
    assert api(two_sources).get("report")["figures"] == result.report.figures.to_dicts()


@pytest.mark.services
def test_the_trend_has_each_load_as_it_last_stood(matched):
    matched.decide("3", "4", "match")
    matched.load(CRM, "crm")
    matched.run()
    matched.use(RULES.replace("merge: 0.9", "merge: 0.95"))
    matched.run()
    trend = api(matched).get("report")["trend"]
    assert [(one["title"], one["records"], one["entities"]) for one in trend] == [
        ("Run 1: erp", 7, 5),
        ("Run 3: crm", 10, 7),
    ]
    # Of five golden records with five columns, four lack a note. Then one of six phone numbers is none.
    assert (trend[0]["filled"], trend[0]["valid"], trend[1]["valid"]) == (21 / 25, 1, 5 / 6)
    assert "Run 1: erp" in text(matched.owner.get(matched.url("campaign")))


def test_the_file_holds_no_value_and_is_the_same_from_the_page_and_the_api(two_sources):
    scene = two_sources
    scene.override("7", name="Zyzzyva")
    files = [
        scene.steward.get(scene.url("export-report")).getvalue().decode(),
        api(scene).client.get(api(scene).url("exports/report.html")).getvalue().decode(),
    ]
    assert len({re.sub(r"\d\d:\d\d", "", one) for one in files}) == 1
    values = [value for source in (SUPPLIERS, CRM) for column in frame(source).drop("id") for value in column]
    planted = [value for value in (*values, *scene.ids().values(), "Zyzzyva") if len(value) > 3]
    assert [value for value in planted if value.lower() in files[0].lower()] == []
    assert "Overlap between sources" in files[0] and "href=" not in files[0]


def test_a_page_reads_no_file_until_a_decision_and_leaves_many_to_a_worker(matched, monkeypatch):
    monkeypatch.setattr(standing, "MOST_CHANGES", 2)
    monkeypatch.setattr(tallies, "_CHANGES_LEFT_TO_PAGES", 2)
    with monkeypatch.context() as without_files:
        without_files.delattr(standing, "read_facts")
        assert "Entities 6" in text(matched.owner.get(matched.url("campaign")))
    assert tallies.campaigns_behind() == []
    matched.decide("3", "4", "match")
    assert "is being counted" in text(matched.owner.get(matched.url("campaign")))
    assert "is being counted" in api(matched).get("report", 409)["detail"]
    assert tallies.campaigns_behind() == [matched.campaign.pk]
    tallies.catch_up(matched.campaign.pk)
    assert "Entities 5" in text(matched.owner.get(matched.url("campaign")))
    assert tallies.campaigns_behind() == []


def test_a_run_from_before_there_were_reports_is_counted_with_its_decisions(two_sources):
    two_sources.decide("3", "4", "match")
    Tally.objects.all().delete()
    assert "is being counted" in text(two_sources.owner.get(two_sources.url("campaign")))
    (behind,) = tallies.campaigns_behind()
    tallies.catch_up(behind)
    check(two_sources)
    assert [one["entities"] for one in api(two_sources).get("report")["trend"]] == [6, 7]


def test_facts_that_a_restore_has_left_behind_their_counts_are_corrected(two_sources):
    work = RunFiles(two_sources.campaign.runs.latest("pk")).work
    backed_up = work.read("report")
    two_sources.decide("3", "4", "match")
    tallies.catch_up(two_sources.campaign.pk)
    work.write("report", backed_up)
    two_sources.decide("5", "6", "match")
    check(two_sources)
