import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import pytest
from django.apps import apps
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection, transaction
from django.test import Client
from django.urls import resolve, reverse
from django.utils import timezone

from stewardship.accounts.models import Token
from stewardship.accounts.tokens import user_of
from stewardship.campaigns import changes
from stewardship.campaigns.models import Campaign
from stewardship.pipeline.what_if import discard_what_if, open_what_if
from stewardship.rules.models import Draft
from stewardship.web import submissions
from stewardship.web.models import Submission
from tests.stewardship.browser_forms import form_with, posted_forms
from tests.stewardship.crawler import crawl
from tests.stewardship.examples import RULES, SUPPLIERS
from tests.stewardship.scene import signed_in, text, work
from tests.stewardship.traces import traces

PASSWORD = "a long enough password"
TYPED = {"name": "typed", "text": "a remark", "username": "newcomer", "choice-0": "typed", "typed-0": "Typed Ltd"}
TYPED |= dict.fromkeys(["password", "password1", "password2"], PASSWORD)


@pytest.fixture
def admin(db):
    return signed_in("root", is_superuser=True)


def row_counts():
    models = [model for model in apps.get_models() if model.__module__.startswith("stewardship")]
    with connection.cursor() as cursor:
        cursor.execute("SELECT " + ", ".join(f"(SELECT count(*) FROM {model._meta.db_table})" for model in models))
        return dict(zip((model.__name__ for model in models), cursor.fetchone(), strict=True))


def campaign_form(client):
    return form_with(client.get(reverse("create-campaign")), "name")


def test_every_form_in_the_templates_carries_the_token_that_identifies_its_submission():
    folder = settings.TEMPLATES[0]["DIRS"][0]
    forms = [
        (path.name, form)
        for path in folder.rglob("*.html")
        for form in re.findall(r'<form[^>]*(?:method="post"|hx-post).*?</form>', path.read_text(), re.DOTALL)
    ]
    assert len(forms) > 50
    assert [name for name, form in forms if not re.search(r"csrf_token|parts/form\.html", form)] == []


def test_no_form_on_any_page_adds_a_row_when_it_is_sent_again(matched, admin):
    matched.decide("3", "4", "match")
    form_with(admin.get(matched.url("rules-yaml")), "yaml").send(admin, {"yaml": RULES.replace("0.7", "0.6")})
    ids, preview = matched.ids(), matched.upload(SUPPLIERS, "crm.csv")
    merging = f"{matched.url('merge', ids['7'])}?with={ids['5']}"
    starts = ["/", preview, merging, matched.url("entity", ids["1"]), matched.url("rules-summary")]
    pages = crawl(admin, starts).values()
    forms = {
        (resolve(form.address.partition("?")[0]).url_name, *form.values, *button): (form, button)
        for page in pages
        for form in (posted_forms(page) if page.html and not page.streaming else [])
        for button in form.buttons or [{}]
    }
    before, made = row_counts(), set()
    for (route, *_), (form, button) in forms.items():
        if route == "sign-out":
            continue
        with transaction.atomic():
            counts = []
            for _ in range(2):
                files = {name: SimpleUploadedFile(f"{name}.csv", SUPPLIERS.encode()) for name in form.files}
                typed = {name: value for name, value in TYPED.items() if form.values.get(name) in ([""], ["keep"])}
                form.send(admin, typed | files | button)
                counts.append(row_counts())
            transaction.set_rollback(True)
        assert counts[0] == counts[1], (route, button)
        made |= {name for name, count in counts[0].items() if count > before[name]}
    expected = "Campaign User Member Token Comment Override Sample Run RuleSetVersion Load Join Decision"
    assert set(expected.split()) <= made


def test_a_repeat_leads_where_the_first_did_and_says_so(admin):
    form = campaign_form(admin)
    first, again = (form.send(admin, {"name": "Suppliers"}, follow=True) for _ in range(2))
    assert first.redirect_chain == again.redirect_chain
    assert ["counts once" in text(page) for page in (first, again)] == [False, True]


def test_other_values_another_file_or_a_page_opened_anew_are_another_submission(admin):
    form = campaign_form(admin)
    for name, content in (("one", b"a\n1"), ("two", b"a\n1"), ("two", b"a\n2")):
        form.send(admin, {"name": name, "tables": SimpleUploadedFile("a.csv", content)})
    campaign_form(admin).send(admin, {"name": "two", "tables": SimpleUploadedFile("a.csv", b"a\n2")})
    assert Campaign.objects.count() == 4


def test_a_form_that_was_refused_is_served_again(scene):
    scene.use()
    sent = {"csrfmiddlewaretoken": "one page"}
    assert "no results to compare with" in text(scene.owner.post(scene.url("start-what-if"), sent, follow=True))
    scene.matched().owner.post(scene.url("start-what-if"), sent)
    assert scene.campaign.runs.filter(purpose="what-if").count() == 1


def test_a_form_that_the_database_let_down_is_served_again(admin, monkeypatch):
    def fail(*_, **__):
        raise OperationalError

    form = campaign_form(admin)
    for place, name in ((Submission.objects, "get_or_create"), (changes, "create_campaign")):
        with monkeypatch.context() as patch:
            patch.setattr(place, name, fail)
            assert form.send(admin, {"name": "Suppliers"}).status_code == 503
    form.send(admin, {"name": "Suppliers"})
    assert Campaign.objects.count() == 1


def test_a_form_that_a_killed_server_left_unanswered_is_not_served_again(admin, monkeypatch):
    form = campaign_form(admin)
    form.send(admin, {"name": "Suppliers"})
    Submission.objects.update(status=None)
    monkeypatch.setattr(submissions, "WAIT_SECONDS", 0)
    assert "That was sent before" in text(form.send(admin, {"name": "Suppliers"}))
    assert Campaign.objects.count() == 1


@pytest.mark.services
@pytest.mark.django_db(transaction=True)
def test_a_second_click_waits_for_the_first_and_gets_its_answer(monkeypatch):
    admin, is_waiting, create = signed_in("root", is_superuser=True), Event(), changes.create_campaign
    form = campaign_form(admin)

    def create_once_the_other_waits(*given):
        assert is_waiting.wait(60)
        return create(*given)

    def click(_):
        client = Client()
        client.cookies = admin.cookies
        try:
            return form.send(client, {"name": "Suppliers"}).url
        finally:
            connection.close()

    monkeypatch.setattr(changes, "create_campaign", create_once_the_other_waits)
    monkeypatch.setattr(submissions, "sleep", lambda _: is_waiting.set())
    with ThreadPoolExecutor(2) as threads:
        assert set(threads.map(click, range(2))) == {reverse("sources", args=[Campaign.objects.get().pk])}


def test_a_token_sent_for_twice_is_one_token_whose_secret_is_shown_and_stored_nowhere(admin, storage):
    form = form_with(admin.get(reverse("own-account")), "name")
    pages = [form.send(admin, {"name": "nightly"}, follow=True) for _ in range(2)]
    (secret,) = {page.context["secret"] for page in pages}
    assert (user_of(secret), Token.objects.count(), traces([secret], storage)) == (admin.user, 1, set())

    address, elsewhere = pages[0].redirect_chain[0][0], Client()
    elsewhere.force_login(admin.user)
    assert elsewhere.get(address).context["secret"] is None
    Token.objects.update(created_at=timezone.now() - timedelta(hours=1))
    assert admin.get(address).context["secret"] is None


def test_a_revoked_token_does_not_return_with_its_form(admin):
    form = form_with(admin.get(reverse("own-account")), "name")
    form.send(admin, {"name": "nightly"})
    admin.post(reverse("revoke-token", args=[Token.objects.get().pk]))
    form.send(admin, {"name": "nightly"})
    assert not Token.objects.exists()


def test_a_submission_keeps_no_search_and_is_forgotten_after_a_month(matched):
    address = f"{matched.url('tasks')}?q=tilney&state=new"
    form = form_with(matched.owner.get(address), "do")
    form.send(matched.owner, {"all": "on", "do": "priority"})
    assert Submission.objects.get().headers == {"Location": f"{matched.url('tasks')}?state=new"}
    Submission.objects.update(at=timezone.now() - timedelta(days=31))
    form.send(matched.owner, {"all": "on", "do": "due"})
    assert Submission.objects.count() == 1


@pytest.mark.parametrize(
    ("page", "rows", "discard"), [("sources", "loads", "discard-upload"), ("exchange", "imports", "discard-import")]
)
def test_a_file_that_was_discarded_can_be_sent_again_from_the_same_page(matched, page, rows, discard):
    form = next(one for one in posted_forms(matched.owner.get(matched.url(page))) if one.files)

    def send():
        return form.send(matched.owner, {form.files[0]: SimpleUploadedFile("more.csv", SUPPLIERS.encode())}).url

    first = send()
    matched.owner.post(matched.url(discard, getattr(matched.campaign, rows).latest("pk").pk))
    second = send()
    assert [matched.owner.get(address).status_code for address in (first, second)] == [404, 200]
    assert send() == second


@pytest.mark.services
def test_a_draft_and_a_what_if_that_were_discarded_can_be_made_again_from_the_same_page(matched):
    editing = form_with(matched.owner.get(matched.url("rules-yaml")), "yaml")
    for _ in range(2):
        Draft.objects.all().delete()
        editing.send(matched.owner, {"yaml": RULES.replace("0.7", "0.6")})
        assert Draft.objects.count() == 1
    trying = next(
        one for one in posted_forms(matched.owner.get(matched.url("rules-summary"))) if "what-if" in one.address
    )
    for _ in range(2):
        trying.send(matched.owner, {})
        work()
        trying.send(matched.owner, {})
        discard_what_if(open_what_if(matched.campaign), None)
    assert matched.campaign.runs.filter(purpose="what-if").count() == 2
