"""The operations on connections, on sources that are read from a database, and on destinations."""

from datetime import datetime
from typing import Self

from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from matching.core import InputError
from matching.io import Formats
from stewardship.accounts.access import Request, require_admin
from stewardship.api.access import allowed
from stewardship.api.loads import Load
from stewardship.api.schemas import Id, Page, Paging, Sent, Text, page_of
from stewardship.campaigns.models import Campaign, Role
from stewardship.databases import connections, destinations, extracts, models
from stewardship.databases.passwords import PREFIX
from stewardship.databases.repeats import disconnect, repeated_extracts
from stewardship.jobs.models import State
from stewardship.sources.risks import MAX_REMOVED

router = Router(tags=["Databases"])


class NewConnection(Sent):
    name: Text = Field(max_length=60)
    url: Text = Field(max_length=2_000, description="Such as postgresql://USER@HOST/DATABASE.")
    password: Text = Field("", max_length=4_000, description="It is never given back. Left out, a stored one stays.")
    password_variable: Text = Field("", max_length=100, description=f"In its place, a variable named {PREFIX}...")
    allows_writing: bool = False
    campaigns: list[Id] = Field([], max_length=5_000, description="The ids of all the campaigns that may use it.")


class Connection(BaseModel):
    id: int
    name: str
    url: str
    has_password: bool
    password_variable: str
    allows_writing: bool
    campaigns: list[int]

    @classmethod
    def of(cls, connection: models.Connection, **more: str) -> Self:
        told = {
            name: getattr(connection, name) for name in ("id", "name", "url", "password_variable", "allows_writing")
        }
        campaigns = sorted(connection.grants.values_list("campaign", flat=True))
        return cls(**told, **more, has_password=bool(connection.encrypted_password), campaigns=campaigns)


class TriedConnection(Connection):
    fault: str = Field(description="Why it could not be opened just now. It is saved even so.")


class GrantedConnection(BaseModel):
    name: str
    allows_writing: bool


class DatabaseSource(BaseModel):
    id: int
    source: str
    connection: str
    table: str
    query: str
    changed_at: str

    @classmethod
    def of(cls, extract: models.Extract) -> Self:
        assert extract.load and extract.load.source
        source, told = extract.load.source, {"table": extract.table, "query": extract.query}
        names = {"source": source.name, "connection": str(extract.connection), "changed_at": extract.changed_column}
        return cls(id=source.pk, **names, **told)


class Write(BaseModel):
    state: State
    error: str
    counts: dict[str, int] = Field(description="Once it is done: rows, new, changed and removed.")
    ended_at: datetime | None


class Destination(BaseModel):
    id: int
    connection: str
    content: models.Content
    table: str
    last_write: Write | None

    @classmethod
    def of(cls, destination: models.Destination) -> Self:
        last = None
        if write := destination.last_write():
            last = Write(
                state=State(write.job.state), error=write.job.error, counts=write.counts, ended_at=write.job.ended_at
            )
        told = {name: getattr(destination, name) for name in ("id", "content", "table")}
        return cls(**told, connection=str(destination.connection), last_write=last)


class Databases(BaseModel):
    connections: list[GrantedConnection]
    sources: list[DatabaseSource]
    destinations: list[Destination]


class NewDatabaseSource(Sent):
    connection: Text = Field(description="Its name.")
    table: Text = Field("", max_length=200, description="A table or view, or SCHEMA.TABLE.")
    query: Text = Field("", max_length=100_000, description="In its place, one SELECT statement.")
    source: Text = Field(max_length=100)
    key: Text | None = Field(None, description="The key column. A new source needs it.")
    changed_at: Text = Field("", max_length=200, description="A column by which later loads fetch only changed rows.")
    delta: bool = Field(False, description="The rows are themselves changes, as those of a file of changes are.")
    removal_column: Text = Field("", description="With `delta`, the column that marks the rows to remove.")
    max_removed: int = Field(
        MAX_REMOVED, ge=0, le=100, description="A load fails if it would remove a greater percentage."
    )
    force: bool = Field(False, description="Store this load even if it looks like a mistake. Later ones are checked.")
    formats: Formats | None = None


class NewDestination(Sent):
    connection: Text = Field(description="Its name.")
    content: models.Content
    table: Text = Field(max_length=200, description="The first write creates it.")


class StartedLoads(BaseModel):
    items: list[Load]


class StartedWrites(BaseModel):
    items: list[Destination]


@router.get("/connections", response=Page[Connection])
def list_connections(request: Request, paging: Query[Paging]) -> object:
    require_admin(request.user)
    return page_of(models.Connection.objects.all(), paging, lambda some: list(map(Connection.of, some)))


@router.post("/connections", response={201: TriedConnection})
def add_connection(request: Request, sent: NewConnection) -> object:
    """Define a connection, grant it to campaigns, and try it. Only an admin can."""
    require_admin(request.user)
    return Status(201, _saved(request, models.Connection(), sent))


@router.put("/connections/{int:connection_id}", response=TriedConnection)
def change_connection(request: Request, connection_id: int, sent: NewConnection) -> object:
    """Replace a connection's settings and grants, and try it."""
    require_admin(request.user)
    return _saved(request, get_object_or_404(models.Connection, pk=connection_id), sent)


@router.delete("/connections/{int:connection_id}", response={204: None})
def delete_connection(request: Request, connection_id: int) -> object:
    require_admin(request.user)
    connections.delete_connection(get_object_or_404(models.Connection, pk=connection_id), request.user)
    return Status(204, None)


@router.get("/campaigns/{int:campaign_id}/databases", response=Databases)
def get_databases(request: Request, campaign_id: int) -> object:
    """List the campaign's connections, its database sources, and its destinations with their last writes."""
    campaign = allowed(request, campaign_id, Role.OWNER).campaign
    return Databases(
        connections=[
            GrantedConnection(**one) for one in connections.granted(campaign).values("name", "allows_writing")
        ],
        sources=list(map(DatabaseSource.of, repeated_extracts(campaign))),
        destinations=list(map(Destination.of, campaign.destinations.order_by("pk"))),
    )


@router.post("/campaigns/{int:campaign_id}/databases/sources", response={202: Load})
def add_database_source(request: Request, campaign_id: int, sent: NewDatabaseSource) -> object:
    """Load a table or a query into a source. Once that load is stored, the source is read this way from then on."""
    campaign = allowed(request, campaign_id, Role.OWNER).campaign
    extract = models.Extract(campaign=campaign, by=request.user, table=sent.table.strip(), query=sent.query.strip())
    extract.connection = connections.granted_by_name(campaign, sent.connection)
    extract.changed_column, extract.holds_changes = sent.changed_at, sent.delta
    how = sent.model_dump(include={"key", "removal_column", "max_removed", "force"})
    return Status(202, Load.of(extracts.start_extract(extract, sent.source, formats=sent.formats, **how)))


@router.delete("/campaigns/{int:campaign_id}/databases/sources/{int:source_id}", response={204: None})
def disconnect_source(request: Request, campaign_id: int, source_id: int) -> object:
    """Stop reading a source from its database. Its records stay."""
    sources = allowed(request, campaign_id, Role.OWNER).campaign.sources
    disconnect(get_object_or_404(sources, pk=source_id), request.user)
    return Status(204, None)


@router.post("/campaigns/{int:campaign_id}/databases/loads", response={202: StartedLoads})
def load_database_sources(request: Request, campaign_id: int, whole: bool = False) -> object:
    """Load each database source again. With `whole`, every row is fetched, whatever a changed-at column says."""
    loads = extracts.start_loads(allowed(request, campaign_id, Role.OWNER).campaign, request.user, whole=whole)
    return Status(202, StartedLoads(items=list(map(Load.of, loads))))


@router.post("/campaigns/{int:campaign_id}/databases/destinations", response={201: Destination})
def add_destination(request: Request, campaign_id: int, sent: NewDestination) -> object:
    campaign = allowed(request, campaign_id, Role.OWNER).campaign
    connection = connections.granted_by_name(campaign, sent.connection)
    added = destinations.add_destination(campaign, connection, sent.content.value, sent.table, request.user)
    return Status(201, Destination.of(added))


@router.delete("/campaigns/{int:campaign_id}/databases/destinations/{int:destination_id}", response={204: None})
def remove_destination(request: Request, campaign_id: int, destination_id: int) -> object:
    """Stop writing to a table. It stays as it is."""
    found = allowed(request, campaign_id, Role.OWNER).campaign.destinations
    destinations.remove_destination(get_object_or_404(found, pk=destination_id), request.user)
    return Status(204, None)


@router.post("/campaigns/{int:campaign_id}/databases/writes", response={202: StartedWrites})
def write_destinations(request: Request, campaign_id: int) -> object:
    """Write each destination, after the loads and runs that are going."""
    writes = destinations.start_writes(allowed(request, campaign_id, Role.OWNER).campaign, request.user)
    return Status(202, StartedWrites(items=[Destination.of(write.destination) for write in writes]))


def _saved(request: Request, connection: models.Connection, sent: NewConnection) -> TriedConnection:
    campaigns = list(Campaign.objects.filter(pk__in=sent.campaigns, deletion=None))
    if unknown := set(sent.campaigns) - {one.pk for one in campaigns}:
        raise InputError(f"There is no campaign {min(unknown)}.")
    given = sent.model_dump(exclude={"campaigns"})
    fault = connections.save_connection(connection, request.user, campaigns=campaigns, **given)
    return TriedConnection.of(connection, fault=fault)
