"""The page on which each person chooses their notices, and the admins' pages of webhooks."""

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from matching.core import InputError
from stewardship.accounts.access import Request, require_admin
from stewardship.campaigns.access import access_to, campaigns_of
from stewardship.notices import webhooks as changes
from stewardship.notices.choices import choose_topics
from stewardship.notices.daily import HOUR
from stewardship.notices.forms import TopicsForm, WebhookForm
from stewardship.notices.models import Mail, Status, Topic, Webhook

_MAILS_LISTED, _DELIVERIES_LISTED = 10, 25


def notices(request: Request) -> HttpResponse:
    in_use = campaigns_of(request.user).filter(archived_at=None).order_by("name")
    accesses = [access_to(pk, request.user) for pk in in_use.values_list("pk", flat=True)]
    form = TopicsForm(accesses, request.POST if request.method == "POST" else None)
    if form.is_valid():
        for access in accesses:
            # A campaign that they joined after the page was drawn has no ticks, but was not turned off.
            if (name := str(access.campaign.pk)) in request.POST.getlist("shown"):
                choose_topics(access, form.cleaned_data[name])
        messages.success(request, _("Your choices are saved."))
        return redirect("notices")
    context = {
        "form": form,
        "has_server": bool(settings.EMAIL_HOST),
        "hour": f"{HOUR:02}:00 ({settings.TIME_ZONE})",
        "mails": Mail.objects.filter(user=request.user).order_by("-pk")[:_MAILS_LISTED],
    }
    return render(request, "notices/notices.html", context)


def webhooks(request: Request) -> HttpResponse:
    require_admin(request.user)
    form = WebhookForm(request.POST if request.method == "POST" else None, initial={"topics": Topic.values})
    del form.fields["is_paused"]
    if form.is_valid():
        return redirect("webhook", changes.save_webhook(Webhook(**form.cleaned_data), request.user).pk)
    counts = {status: Count("deliveries", filter=Q(deliveries__status=status)) for status in Status.values}
    listed = Webhook.objects.select_related("campaign").annotate(**counts).order_by("pk")
    return render(request, "notices/webhooks.html", {"form": form, "webhooks": listed})


def webhook(request: Request, webhook_id: int) -> HttpResponse:
    found = _webhook(request, webhook_id)
    initial = {name: getattr(found, name) for name in WebhookForm.base_fields}
    form = WebhookForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        changes.save_webhook(Webhook(pk=found.pk, salt=found.salt, **form.cleaned_data), request.user)
        messages.success(request, "The webhook is saved.")
        return redirect("webhook", found.pk)
    deliveries = found.deliveries.select_related("notice__campaign").order_by("-pk")
    page = Paginator(deliveries, _DELIVERIES_LISTED).get_page(request.GET.get("page"))
    is_sending = not found.is_paused and any(one.next_at and not one.outcome for one in page)
    context = {"form": form, "webhook": found, "page": page, "is_sending": is_sending}
    return render(request, "notices/webhook.html" + ("#deliveries" if request.htmx else ""), context)


@require_POST
def try_webhook(request: Request, webhook_id: int) -> HttpResponse:
    try:
        changes.send_test(_webhook(request, webhook_id))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("webhook", webhook_id)


@require_POST
def send_again(request: Request, webhook_id: int, delivery_id: int) -> HttpResponse:
    try:
        changes.send_again(get_object_or_404(_webhook(request, webhook_id).deliveries, pk=delivery_id))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("webhook", webhook_id)


@require_POST
def replace_secret(request: Request, webhook_id: int) -> HttpResponse:
    changes.replace_secret(_webhook(request, webhook_id), request.user)
    messages.success(request, "The secret is replaced. Give the new one to the receiver.")
    return redirect("webhook", webhook_id)


@require_POST
def delete_webhook(request: Request, webhook_id: int) -> HttpResponse:
    changes.delete_webhook(_webhook(request, webhook_id), request.user)
    return redirect("webhooks")


def _webhook(request: Request, webhook_id: int) -> Webhook:
    require_admin(request.user)
    return get_object_or_404(Webhook, pk=webhook_id)
