"""The pages of fuzzy joins."""

from typing import Any

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from stewardship.accounts.access import Request
from stewardship.jobs.progress import stages
from stewardship.joins import lifecycle
from stewardship.joins.forms import FilesForm, JoinForm
from stewardship.joins.models import SIDES, Join
from stewardship.web.downloads import frames_download
from stewardship.web.uploads import LayoutForm

_ROWS_PREVIEWED = 8
_RESULTS = {"unique": "Matched one to one", "multi": "Matched more than once", "unmatched": "Without a partner"}


def joins(request: Request) -> HttpResponse:
    form = FilesForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        return redirect("join", form.save(request.user).pk)
    return render(request, "joins/joins.html", {"form": form, "joins": request.user.joins.order_by("-pk")})


def show_join(request: Request, join_id: int) -> HttpResponse:
    join = get_object_or_404(request.user.joins.select_related("job"), pk=join_id)
    asks_to_read = "read" in request.POST
    layouts = [LayoutForm(request.POST if asks_to_read else None, prefix=side) for side in SIDES]
    if all(layout.is_valid() for layout in layouts):
        lifecycle.start_reading(join, *(layout.layout() for layout in layouts))
        return redirect("join", join.pk)
    form = JoinForm(None if asks_to_read else request.POST or None, join)
    if join.is_read and form.is_valid():
        lifecycle.start_join(join, form.cleaned_data)
        return redirect("join", join.pk)
    if request.htmx and "reading" in request.GET and not (join.job and join.job.unfinished):
        return HttpResponse(headers={"HX-Refresh": "true"})
    results = [
        {"name": name, "title": title, "count": join.counts[name], "columns": top.columns, "rows": top.rows()}
        for name, title in _RESULTS.items()
        if name in join.counts
        for top in [join.result(name).part(0).head(_ROWS_PREVIEWED)]
    ]
    context = {"join": join, "form": form, "results": results, "stages": join.job and stages(join.job)}
    context |= {
        "files": [_file(join, *both) for both in zip(SIDES, layouts, strict=True)],
        "asks_to_read": asks_to_read,
    }
    return render(request, "joins/join.html#live" if request.htmx else "joins/join.html", context)


def _file(join: Join, side: str, form: LayoutForm) -> dict[str, Any]:
    layout, preview = join.layout(side), join.previews.get(side, {})
    form.show(layout)
    sheets = tuple(preview.get("sheets") or filter(None, [layout.sheet]))
    about = {name: getattr(join, f"{side}_{name}") for name in ("name", "columns")}
    return {**preview, **about, "fields": form.offered(sheets)}


def download_join(request: Request, join_id: int, name: str) -> HttpResponseBase:
    join = get_object_or_404(request.user.joins, pk=join_id)
    if name not in join.counts:
        raise Http404("The join has no such result.")
    return frames_download(request, name, join.result(name))


@require_POST
def cancel_join(request: Request, join_id: int) -> HttpResponse:
    lifecycle.cancel_join(get_object_or_404(request.user.joins, pk=join_id))
    return redirect("join", join_id)


@require_POST
def delete_join(request: Request, join_id: int) -> HttpResponse:
    lifecycle.delete_join(get_object_or_404(request.user.joins, pk=join_id))
    return redirect("joins")
