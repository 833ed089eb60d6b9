"""Define connections, grant them to campaigns, and give a campaign the address of one that it may use."""

from collections.abc import Collection
from dataclasses import replace

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from matching.core import InputError
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.models import Campaign
from stewardship.databases.addresses import Address, parse_address
from stewardship.databases.dialects import CONNECT_SECONDS, Use
from stewardship.databases.models import Connection
from stewardship.databases.own_data import OwnData
from stewardship.databases.passwords import check_variable, encrypted, password_of
from stewardship.databases.repeats import repeated_extracts
from stewardship.databases.sessions import opened


def save_connection(
    connection: Connection,
    user: User,
    *,
    name: str,
    url: str,
    password: str,
    password_variable: str,
    allows_writing: bool,
    campaigns: Collection[Campaign],
) -> str:
    """Store a new or changed connection, and try it. Returns why it cannot be opened now, if it cannot.

    Without a password or a variable, the stored password stays.
    """
    address, before = parse_address(url), _described(connection) if connection.pk else ""
    if not (name := name.strip()) or not name.isprintable() or "://" in name:
        raise InputError("Give the connection a plain name, such as erp.")
    _set_password(connection, address, password or address.password, password_variable)
    connection.name, connection.url, connection.allows_writing = name, str(address), allows_writing
    fault = _fault(connection)
    try:
        with transaction.atomic():
            connection.save()
            what = f"{'Changed' if before else 'Defined'} the connection {connection}"
            log(None, user, Event.CONNECTION, what, before=before, after=_described(connection))
            _grant(connection, campaigns, user)
    except IntegrityError:
        raise InputError(f"There already is a connection called {name}.") from None
    return fault


@transaction.atomic
def delete_connection(connection: Connection, user: User) -> None:
    """Delete a connection that nothing uses. Otherwise a nightly load would stop, and nobody would hear of it."""
    readers = Campaign.objects.filter(extracts__connection=connection).distinct()
    users = {str(one) for one in readers if any(it.connection == connection for it in repeated_extracts(one))}
    if users := users | set(connection.destinations.values_list("campaign__name", flat=True)):
        raise InputError(f"{connection} is in use. First take it off the page Databases of {', '.join(sorted(users))}.")
    _grant(connection, [], user)
    log(None, user, Event.CONNECTION, f"Deleted the connection {connection}", before=_described(connection))
    connection.delete()


def granted(campaign: Campaign) -> QuerySet[Connection]:
    return Connection.objects.filter(grants__campaign=campaign).order_by("name")


def granted_by_name(campaign: Campaign, name: str) -> Connection:
    known = {one.name: one for one in granted(campaign)}
    if name not in known:
        # The name is not quoted, as it may be a mistyped URL with its password.
        raise InputError(
            f"{campaign} has no connection of that name. It has been granted: {', '.join(known) or 'none'}."
        )
    return known[name]


def address_for(campaign: Campaign, connection: Connection | None, *, writing: bool = False) -> Address:
    """The address with its password. A job asks when its turn comes, so that a withdrawn grant stops it."""
    if connection is None or not granted(campaign).filter(pk=connection.pk).exists():
        raise InputError(f"{connection or 'The connection'} is no longer granted to this campaign. Ask an admin.")
    if writing:
        check_writable(connection)
    return _address(connection)


def check_writable(connection: Connection) -> None:
    if not connection.allows_writing:
        raise InputError(f"{connection} is only for reading. An admin can allow writing to it.")


def _address(connection: Connection) -> Address:
    return replace(parse_address(connection.url), password=password_of(connection))


def _set_password(connection: Connection, address: Address, password: str, variable: str) -> None:
    if variable:
        check_variable(variable)
        if password:
            raise InputError("Give a password or the name of a variable, not both.")
    if password or variable or not address.url.username:
        connection.encrypted_password = encrypted(password)
    elif connection.encrypted_password and str(address) != connection.url:
        raise InputError("Enter the password again, as a stored one is not sent to another address.")
    connection.password_variable = variable


def _fault(connection: Connection) -> str:
    try:
        with opened(_address(connection), Use(seconds=CONNECT_SECONDS)):
            return ""
    except OwnData:
        raise
    except InputError as error:
        return str(error)


def _grant(connection: Connection, campaigns: Collection[Campaign], user: User) -> None:
    had, wanted = set(connection.grants.values_list("campaign", flat=True)), {one.pk for one in campaigns}
    for pk in sorted(wanted - had):
        connection.grants.create(campaign_id=pk)
        log(pk, user, Event.CONNECTION, f"Granted the connection {connection}", before="not granted", after="granted")
    for pk in sorted(had - wanted):
        connection.grants.filter(campaign=pk).delete()
        log(pk, user, Event.CONNECTION, f"Withdrew the connection {connection}", before="granted", after="not granted")


def _described(connection: Connection) -> str:
    return f"{connection.url}, for {'reading and writing' if connection.allows_writing else 'reading'}"
