import pytest

from matching.patterns import SAME
from stewardship.retention.erasure import erase_record
from stewardship.review.models import Task
from stewardship.storage.id_lists import id_list
from tests.stewardship.api.caller import Caller
from tests.stewardship.examples import RULES
from tests.stewardship.scene import text, work

# A pair scores 80% where only the phone differs, and 60% where the name does. 5, 6 and 7 are a group.
WEIGHED = RULES.replace("name, method: normalised_exact", "name, method: normalised_exact, weight: 2").replace(
    "review: 0.7", "review: 0.55"
)
ERP = """id,name,street,city,phone,note
1,Tilney Foods,4 Mill Lane,York,01904 496011,
2,Tilney Foods,4 Mill Lane,York,01904 496012,late payer
3,Müller Timber,9 Dock Road,Hull,01482 496000,on hold
5,Vance Medical,1 High Street,Bath,01225 496001,new
6,Vance Medical,1 High Street,Bath,01225 496002,new
"""
CRM = """id,name,street,city,phone,note
4,Oakes Joinery,9 Dock Road,Hull,01482 496000,on hold 100%
7,Vance Dental,1 High Street,Bath,01225 496002,ask Ines
"""
FOUND = [
    ({"min_score": 80}, ["1+2", "5+6"]),
    ({"below_score": 80}, ["3+4", "6+7"]),
    ({"min_score": 0, "below_score": 60}, []),
    ({"source": "crm"}, ["3+4", "6+7", "group"]),
    ({"source": "erp", "other_source": "erp"}, ["1+2", "5+6", "group"]),
    ({"source": "crm", "other_source": "erp"}, ["3+4", "6+7", "group"]),
    ({"column": "name", "value": " MULLER  timber", "test": "is"}, ["3+4"]),
    ({"column": "name", "value": "muller", "test": "is"}, []),
    ({"column": "city", "value": "hold"}, []),
    ({"column": "note", "value": "ines"}, ["6+7", "group"]),
    ({"column": "note", "test": "blank"}, ["1+2"]),
    ({"column": "phone", "value": "012", "test": "starts", "min_score": 70}, ["5+6"]),
    ({"value": "%"}, ["3+4"]),
]


@pytest.fixture
def two(scene):
    scene.matched_copy(ERP, WEIGHED).load(CRM, "crm")
    assert scene.run().published_at
    return scene


def named(tasks):
    return sorted("+".join(sorted([one.left.key, one.right.key])) if one.is_pair else "group" for one in tasks)


def listed(scene, **filters):
    return named(row.task for row in scene.steward.get(scene.url("tasks"), filters).context["rows"])


def as_fractions(filters):
    return {name: value / 100 if name.endswith("score") else value for name, value in filters.items()}


def save(scene, name, query, client=None):
    return (client or scene.steward).post(f"{scene.url('queues')}?{query}", {"name": name}, follow=True)


@pytest.mark.services
def test_the_list_the_review_screen_and_the_api_find_the_same_tasks(two):
    api = Caller(two.steward.user, two.campaign)
    for filters, expected in FOUND:
        assert listed(two, **filters) == expected, filters
        ids = [one["id"] for one in api.get("tasks", **as_fractions(filters))["items"]]
        assert named(Task.objects.filter(pk__in=ids)) == expected, filters
        screen, pairs = two.steward.get(two.url("review"), filters).context, [one for one in expected if "+" in one]
        assert screen["left"] == len(pairs), filters
        assert named([screen["task"]])[0] in pairs if pairs else "question" not in screen, filters


@pytest.mark.services
def test_a_saved_queue_is_worked_to_its_end_by_the_team_and_takes_in_later_tasks(two):
    assert "2 pairs · 1 group" in text(save(two, "From the <b>CRM", "source=crm"))
    query = f"?saved_queue={two.campaign.saved_queues.get().pk}"
    first = two.teammate.get(two.url("review") + query)
    assert "From the <b>CRM" in text(first) and "<b>CRM" not in first.text
    second = Caller(two.steward.user, two.campaign).post(f"tasks/next{query}")
    assert named([first.context["task"], Task.objects.get(pk=second["id"])]) == ["3+4", "6+7"]

    sent = {"seen": " ".join(map(str, first.context["question"].seen)), "answer": "distinct"}
    after = two.teammate.post(two.url("answer", first.context["task"].pk) + query, sent, follow=True)
    assert "Other stewards have the last 1" in text(after)
    two.load(CRM + "8,Selby Motors,4 Mill Lane,York,01904 496011,\n", "crm")
    two.run()
    assert listed(two, saved_queue=two.campaign.saved_queues.get().pk, value="york", kind="review") == ["1+8"]


def test_a_queue_is_saved_listed_and_deleted_through_the_api(matched):
    steward, teammate, owner = (
        Caller(one.user, matched.campaign) for one in (matched.steward, matched.teammate, matched.owner)
    )
    filters = {"min_score": 0.7025, "column": "city", "test": "is", "value": "Hull"}
    made = steward.post("queues", 201, name="Hull", filters=filters)
    assert made["filters"].items() >= filters.items() and made["waiting"]["review"] == 1
    assert teammate.get("queues")["items"] == [made]
    assert "score from 70.25% · city is “Hull”" in text(matched.member("viewer").get(matched.url("queues")))
    steward.post("queues", 409, name="HULL", filters=filters)
    for wrong in ({}, {"colum": "city"}, {"column": "town", "value": "Hull"}, {"column": "city"}, {"test": "blank"}):
        steward.post("queues", 422, name="Other", filters=wrong)
    steward.post(f"tasks/next?queue=audit&saved_queue={made['id']}", 422)
    steward.get("tasks", 422, min_score=0.8, below_score=0.8)
    teammate.post(f"queues/{made['id']}", 403, method="DELETE")
    owner.post(f"queues/{made['id']}", 204, method="DELETE")
    steward.post(f"tasks/next?saved_queue={made['id']}", 422)
    assert "Hull" not in text(matched.owner.get(matched.url("log")))


def test_a_queue_whose_condition_no_longer_fits_hands_out_nothing(matched):
    save(matched, "Theirs", "assignee=teammate&min_score=1")
    matched.campaign.members.filter(user=matched.teammate.user).delete()
    page = matched.steward.get(matched.url("review"), {"saved_queue": matched.campaign.saved_queues.get().pk})
    assert "“Assignee” no longer fits" in text(page) and "question" not in page.context
    assert "no longer fits" in text(matched.steward.get(matched.url("queues")))


def test_a_range_of_scores_tells_nothing_of_tasks_that_hide_theirs(matched):
    matched.campaign.tasks.filter(left__key="3").update(queue="audit")
    assert (listed(matched), listed(matched, min_score=0)) == (["3+4", "5+6"], ["5+6"])


@pytest.mark.services
def test_a_golden_record_is_found_by_any_of_its_records(matched):
    matched.steward.post(matched.url("ask", matched.ids()["1"]), {"kind": "golden"})
    assert [len(listed(matched, kind="golden", column="note", value=value)) for value in ("post", "mail")] == [1, 0]


@pytest.mark.services
def test_a_list_of_ids_can_be_longer_than_a_query_takes_parameters(matched):
    assert Task.objects.filter(left__in=id_list(range(300_000))).count() == 2


def test_erasing_a_record_deletes_the_queues_that_quote_it_alone(matched):
    for name, query in (("By value", "value=joinery"), ("Oakes Joinery's", "min_score=1"), ("Hull", "value=Hull")):
        save(matched, name, query)
    erase_record(matched.record("6"), matched.owner.user)
    work()
    assert [queue.name for queue in matched.campaign.saved_queues.all()] == ["Hull"]


def test_a_queue_of_a_pattern_outlasts_the_pattern(matched):
    matched.campaign.patterns.all().delete()
    conditions = [{"letters": [["name", SAME]], "scores": [0, 10_000]}]
    pattern = matched.campaign.patterns.create(conditions=conditions, described=conditions, grouped_with=0)
    assert listed(matched, pattern=pattern.pk) == ["3+4"]
    save(matched, "Namesakes", f"pattern={pattern.pk}")
    matched.campaign.patterns.all().delete()
    assert listed(matched, pattern=pattern.pk) == []
    assert listed(matched, saved_queue=matched.campaign.saved_queues.get().pk) == ["3+4"]
    assert "of the pattern “Same name”" in text(matched.steward.get(matched.url("queues")))
    assert Caller(matched.steward.user, matched.campaign).get("queues")["items"][0]["waiting"]["review"] == 1
    queue = matched.campaign.saved_queues.get()
    queue.filters["kept_pattern"]["conditions"][0]["letters"] = [["a field that has gone", SAME]]
    queue.save()
    page = text(matched.steward.get(matched.url("review"), {"saved_queue": queue.pk}))
    assert "Its filter “Pattern” no longer fits the campaign." in page
