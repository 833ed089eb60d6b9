"""The routes of the reconciliation service, and its manifest."""

from typing import Annotated, Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from ninja import Form, Query, Router
from pydantic import BaseModel, Field

from stewardship.accounts.access import Request
from stewardship.api.access import TokenAuth, allowed, published
from stewardship.api.reconciliation.access import TokenInAddress, key_of
from stewardship.api.reconciliation.queries import EXTENSION, QUERIES, parsed
from stewardship.api.reconciliation.service import Reply, Service, entity_type
from stewardship.api.schemas import Text
from stewardship.entities.entity import find_entity
from stewardship.limits import MAX_API_ITEMS
from stewardship.web.middleware import CONTENT_SECURITY_POLICY

router = Router(tags=["Reconciliation"], auth=[TokenAuth(), TokenInAddress()])
ENDPOINT = "/campaigns/{int:campaign_id}/reconcile"
_BATCH_SIZE = min(50, MAX_API_ITEMS)


class Reconciling(BaseModel):
    queries: str | None = Field(None, description="A batch of queries, as JSON.")
    extend: str | None = Field(None, description="A query for entities' values, as JSON.")


class Suggesting(BaseModel):
    prefix: Text = ""
    cursor: int = Field(0, ge=0, description="How many suggestions to skip.")


class ServiceAddress(BaseModel):
    url: str = Field(description="Its key opens only this campaign's reconciliation, until your token is revoked.")


@router.get(f"{ENDPOINT}/address", response=ServiceAddress)
def get_reconciliation_address(request: Request, campaign_id: int) -> object:
    """The address to give to OpenRefine."""
    allowed(request, campaign_id)
    return ServiceAddress(url=f"{_endpoint(request, campaign_id)}?token={key_of(request, campaign_id)}")


@router.get(ENDPOINT, response=dict[str, Any])
def get_reconciliation(request: Request, campaign_id: int, sent: Query[Reconciling]) -> object:
    """The service's manifest or, with `queries` or `extend`, their answer."""
    return _answer(request, campaign_id, sent)


@router.post(ENDPOINT, response=dict[str, Any])
def reconcile(request: Request, campaign_id: int, sent: Form[Reconciling]) -> object:
    """Find the entities that match each of a batch of queries, or give entities' values. Nothing is stored."""
    return _answer(request, campaign_id, sent)


@router.get(f"{ENDPOINT}/suggest/entity", response=dict[str, Any])
def suggest_entities(request: Request, campaign_id: int, sent: Query[Suggesting]) -> object:
    return {"result": _service(request, campaign_id).suggest(_prefix(request, sent), sent.cursor)}


@router.get(f"{ENDPOINT}/suggest/property", response=dict[str, Any])
def suggest_properties(request: Request, campaign_id: int, sent: Query[Suggesting]) -> object:
    return {"result": _service(request, campaign_id).properties(_prefix(request, sent))[sent.cursor :]}


@router.get(f"{ENDPOINT}/suggest/type", response=dict[str, Any])
def suggest_types(request: Request, campaign_id: int, sent: Query[Suggesting]) -> object:
    return {"result": [entity_type(allowed(request, campaign_id))][sent.cursor :]}


@router.get(f"{ENDPOINT}/properties", response=dict[str, Any])
def propose_properties(request: Request, campaign_id: int, limit: Annotated[int | None, Field(ge=0)] = None) -> object:
    """The columns that can be added to reconciled rows."""
    service = _service(request, campaign_id)
    reply = {"type": entity_type(service.access)["id"], "properties": service.properties()[:limit]}
    return reply if limit is None else reply | {"limit": limit}


@router.get(f"{ENDPOINT}/preview/{{slug:entity_id}}")
def preview_entity(request: Request, campaign_id: int, entity_id: str) -> HttpResponse:
    """An entity's golden record as a small page, which a client shows in a frame."""
    service = _service(request, campaign_id)
    entity = find_entity(service.publication, entity_id)
    values, campaign = service.values_of(entity.id), service.access.campaign
    rows = [(campaign.title_of(column), value) for column, value in values.items() if value]
    context = service.described(entity.id, values) | {"rows": rows, "records": len(entity.versions)}
    response = HttpResponse(render_to_string("api/preview.html", context))
    # It has nothing to click, and a session does not open it.
    response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY.replace("frame-ancestors 'none'", "frame-ancestors *")
    response.xframe_options_exempt = True
    return response


def _service(request: Request, campaign_id: int) -> Service:
    access = allowed(request, campaign_id)
    return Service(access, *published(access.campaign))


def _prefix(request: Request, sent: Suggesting) -> str:
    return sent.prefix or request.GET.get("?prefix", "")


def _answer(request: Request, campaign_id: int, sent: Reconciling) -> Reply:
    if sent.queries is None and sent.extend is None:
        return _manifest(request, campaign_id)
    service = _service(request, campaign_id)
    if sent.queries is None:
        # Ids follow from sources' keys, so a few calls would give every golden record.
        service.access.require_exporting()
        return service.extend(parsed(EXTENSION, "extend", sent.extend or ""))
    queries = parsed(QUERIES, "queries", sent.queries)
    if len(queries) > MAX_API_ITEMS:
        raise RequestDataTooBig
    return service.reconcile(queries)


def _endpoint(request: Request, campaign_id: int) -> str:
    return request.build_absolute_uri(reverse("api:reconcile", args=[campaign_id]))


def _manifest(request: Request, campaign_id: int) -> Reply:
    access, endpoint = allowed(request, campaign_id), _endpoint(request, campaign_id)
    key, entities = key_of(request, campaign_id), request.build_absolute_uri(reverse("entities", args=[campaign_id]))

    def service(path: str) -> Reply:
        # Some clients go on with "?" whatever the address has. After the "&" that leaves the key whole.
        return {"service_url": endpoint, "service_path": f"/{path}?token={key}&"}

    return {
        "versions": ["0.2"],
        "name": access.campaign.name,
        "identifierSpace": entities,
        "schemaSpace": f"{endpoint}/properties",
        "documentation": request.build_absolute_uri(reverse("api-docs")),
        "defaultTypes": [entity_type(access)],
        "batchSize": _BATCH_SIZE,
        "authentication": {"type": "apiKey", "name": TokenInAddress.param_name, "in": "query"},
        "view": {"url": entities + "{{id}}/"},
        "preview": {"url": f"{endpoint}/preview/{{{{id}}}}?token={key}", "width": 420, "height": 240},
        "suggest": {kind: service(f"suggest/{kind}") for kind in ("entity", "property", "type")},
    } | ({"extend": {"propose_properties": service("properties")}} if access.exports else {})
