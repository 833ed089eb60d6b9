"""The table that a destination writes to: its definition, the mark that says it is ours, and changes to its columns."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import sqlalchemy as sql
from sqlalchemy.dialects.mysql import MEDIUMTEXT
from sqlalchemy.schema import CreateColumn

from matching.core import InputError
from stewardship.campaigns.models import Campaign
from stewardship.databases.contents import SHAPES, Shape
from stewardship.databases.statements import columns_of, split_new_name

_LONGEST_NAME = 63
_SYSTEM_COLUMNS = ("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid")
_NUMBERS: dict[type, Any] = {int: sql.Integer, float: sql.Double}
_ATTACHED_IN_MYSQL = """
SELECT trigger_name FROM information_schema.triggers
WHERE event_object_schema = COALESCE(:schema, DATABASE()) AND event_object_table = :name
UNION SELECT constraint_name FROM information_schema.referential_constraints
WHERE (constraint_schema = COALESCE(:schema, DATABASE()) AND table_name = :name)
OR (unique_constraint_schema = COALESCE(:schema, DATABASE()) AND referenced_table_name = :name)
"""


@dataclass(frozen=True)
class Target:
    campaign: Campaign
    content: str
    schema: str | None
    name: str

    @classmethod
    def of(cls, campaign: Campaign, content: str, table: str) -> "Target":
        return cls(campaign, content, *split_new_name(table))

    @property
    def shape(self) -> Shape:
        return SHAPES[self.content]

    @property
    def digest(self) -> str:
        """It holds the table's name, so that a copy of the table is not taken for it."""
        identity = (self.campaign.pk, self.campaign.created_at.timestamp(), str(self.content), self.name)
        return sha256(repr(identity).encode()).hexdigest()[:15]

    @property
    def mark(self) -> str:
        """It is kept in the table itself, so that it goes when someone drops the table and makes another."""
        return f"stewardship_{self.digest}"


@contextmanager
def prepared(session: sql.Connection, target: Target, header: Sequence[str]) -> Iterator[sql.Table]:
    """Give the table to write to, with these columns, and commit all at once when the block ends."""
    table = _definition(session, target, header, target.name)
    present = _columns_if_ours(session, target, target.name)
    former = {_column_name(session, name) for name in target.shape.former_columns(target.campaign)}
    names = [column.name for column in table.columns]
    dropped = [name for name in present or () if name in former and name not in names]
    if session.dialect.name == "mysql" and (present is None or dropped or set(names) - set(present)):
        # There a change to a table's definition shows at once, so it is made to a copy.
        if present:
            _check_copy_loses_nothing(session, table, present, dropped)
        with _draft(session, target, header, present) as draft:
            _alter(session, draft, present or names, dropped)
            yield draft
        return
    if present is None:
        table.create(session)
    _alter(session, table, present or names, dropped)
    yield table
    session.commit()


def _check_copy_loses_nothing(
    session: sql.Connection, table: sql.Table, present: list[str], dropped: list[str]
) -> None:
    """A copy has none of a table's triggers and foreign keys, and those of other tables would follow the original."""
    if attached := session.scalars(sql.text(_ATTACHED_IN_MYSQL), {"schema": table.schema, "name": table.name}).all():
        # The statements are written for the driver, which takes %% for %.
        statements = "; ".join(_alterations(session, table, present, dropped)).replace("%%", "%")
        raise InputError(
            f"The columns of {table.name} have to change, which would lose its triggers or foreign keys "
            f"({', '.join(sorted(attached))}). Nothing was written. Run this, and write it again: {statements}"
        )


@contextmanager
def _draft(
    session: sql.Connection, target: Target, header: Sequence[str], present: list[str] | None
) -> Iterator[sql.Table]:
    tables = [_definition(session, target, header, name) for name in (f"{target.mark}_new", f"{target.mark}_old")]
    for leftover in tables:
        if _columns_if_ours(session, target, leftover.name) is not None:
            leftover.drop(session)
    tables.append(_definition(session, target, header, target.name))
    new, old, live = map(session.dialect.identifier_preparer.format_table, tables)
    if present is None:
        tables[0].create(session)
    else:
        session.exec_driver_sql(f"CREATE TABLE {new} LIKE {live}")
        session.exec_driver_sql(f"INSERT INTO {new} SELECT * FROM {live}")
    yield tables[0]
    session.commit()
    session.exec_driver_sql(f"RENAME TABLE {'' if present is None else f'{live} TO {old}, '}{new} TO {live}")
    if present is not None:
        tables[1].drop(session)


def _columns_if_ours(session: sql.Connection, target: Target, name: str) -> list[str] | None:
    """The columns of a table that bears the target's mark, or None if there is no table. Any other is refused."""
    found = sql.inspect(session)
    if not found.has_table(name, target.schema):
        return None
    if session.dialect.supports_comments:
        mark = found.get_table_comment(name, target.schema)["text"]
    else:
        mark = found.get_pk_constraint(name, target.schema)["name"]
    if target.mark not in (mark or ""):
        raise InputError(
            f"There already is a table {name}, which was not created for this campaign's {target.content} table. "
            "Nothing was written. Name a table that does not exist yet."
        )
    return columns_of(session, sql.table(name, schema=target.schema))


def _definition(session: sql.Connection, target: Target, header: Sequence[str], name: str) -> sql.Table:
    """The table, whose columns have the keys c0, c1 and so on, since a parameter cannot have just any name."""
    shape, columns = target.shape, list[sql.Column[Any]]()
    for at, title in enumerate(header):
        kind: Any = sql.Text().with_variant(MEDIUMTEXT(), "mysql")
        if title in shape.key or title in shape.numbers:
            kind = sql.String(shape.key[title]) if title in shape.key else _NUMBERS[shape.numbers[title]]
        columns.append(sql.Column(_column_name(session, title), kind, key=f"c{at}"))
    # Where a table has no comment, the name of its primary key bears the mark.
    key_name = None if session.dialect.supports_comments else target.mark
    key = sql.PrimaryKeyConstraint(*(f"c{header.index(title)}" for title in shape.key), name=key_name)
    return sql.Table(
        name,
        sql.MetaData(),
        *columns,
        key,
        schema=target.schema,
        comment=f"Written by Stewardship, which knows it by this mark: {target.mark}",
        mysql_engine="InnoDB",
        mysql_charset="utf8mb4",
        # Keys that differ only in case or accents are different keys.
        mysql_collate="utf8mb4_bin",
    )


def _column_name(session: sql.Connection, title: str) -> str:
    if len(title.encode()) > _LONGEST_NAME:
        start = title.encode()[: _LONGEST_NAME - 9].decode(errors="ignore")
        return f"{start}_{sha256(title.encode()).hexdigest()[:8]}"
    return f"{title}_" if session.dialect.name == "postgresql" and title in _SYSTEM_COLUMNS else title


def _alter(session: sql.Connection, table: sql.Table, present: list[str], dropped: list[str]) -> None:
    for statement in _alterations(session, table, present, dropped):
        session.exec_driver_sql(statement)


def _alterations(session: sql.Connection, table: sql.Table, present: list[str], dropped: list[str]) -> list[str]:
    preparer = session.dialect.identifier_preparer
    changes = [f"DROP COLUMN {preparer.quote(name)}" for name in dropped]
    added = (column for column in table.columns if column.name not in present)
    changes += [f"ADD {CreateColumn(column).compile(session)}" for column in added]
    return [f"ALTER TABLE {preparer.format_table(table)} {change}" for change in changes]
