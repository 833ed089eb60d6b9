"""The admins' pages of connections."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from matching.core import InputError
from stewardship.accounts.access import Request, require_admin
from stewardship.databases import connections as changes
from stewardship.databases.forms import ConnectionForm
from stewardship.databases.models import Connection


def connections(request: Request) -> HttpResponse:
    require_admin(request.user)
    form = ConnectionForm(request.POST if request.method == "POST" else None)
    listed = Connection.objects.prefetch_related("grants__campaign").order_by("name")
    return _saved(request, form, Connection()) or render(
        request, "databases/connections.html", {"form": form, "connections": listed}
    )


def connection(request: Request, connection_id: int) -> HttpResponse:
    require_admin(request.user)
    found = get_object_or_404(Connection, pk=connection_id)
    shown = {name: getattr(found, name) for name in ("name", "url", "password_variable", "allows_writing")}
    shown["campaigns"] = list(found.grants.values_list("campaign", flat=True))
    form = ConnectionForm(request.POST if request.method == "POST" else None, initial=shown)
    context = {"form": form, "name": found.name, "id": found.pk}
    return _saved(request, form, found) or render(request, "databases/connection.html", context)


@require_POST
def delete_connection(request: Request, connection_id: int) -> HttpResponse:
    require_admin(request.user)
    found = get_object_or_404(Connection, pk=connection_id)
    try:
        changes.delete_connection(found, request.user)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("connection", connection_id)
    messages.success(request, f"{found} is deleted.")
    return redirect("connections")


def _saved(request: Request, form: ConnectionForm, connection: Connection) -> HttpResponse | None:
    try:
        fault = changes.save_connection(connection, request.user, **form.cleaned_data) if form.is_valid() else None
    except InputError as error:
        form.add_error(None, str(error))
        fault = None
    if fault is None:
        if form.is_bound:
            form.forget_passwords()
        return None
    if fault:
        messages.error(request, f"{connection} is saved, but does not work yet. {fault}")
        return redirect("connection", connection.pk)
    messages.success(request, f"{connection} is saved, and the database answers.")
    return redirect("connections")
