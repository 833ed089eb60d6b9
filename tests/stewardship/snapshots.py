"""What a load and a run leave in the database and the storage, kept so that the next test can have a copy."""

from dataclasses import dataclass

from django.db import connection, transaction

_taken = {}


class _Sqlite:
    def counters(self, cursor):
        return sorted(cursor.execute("SELECT * FROM sqlite_sequence").fetchall())

    def set_counters(self, cursor, counters):
        self.replace(cursor, "sqlite_sequence", counters)

    def rows(self, cursor, table):
        return cursor.execute(f"SELECT * FROM {table} ORDER BY rowid").fetchall()

    def replace(self, cursor, table, rows):
        cursor.execute(f"DELETE FROM {table}")
        if rows:
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(rows[0]))})", rows)


class _Postgres:
    def counters(self, cursor):
        return cursor.execute("SELECT sequencename, last_value FROM pg_sequences ORDER BY 1").fetchall()

    def set_counters(self, cursor, counters):
        query = "SELECT setval(name, last) FROM unnest(%s::text[], %s::bigint[]) AS counter(name, last)"
        cursor.execute(query, [list(column) for column in zip(*counters, strict=True)])

    def rows(self, cursor, table):
        return [row for (row,) in cursor.execute(f"SELECT whole_row::text FROM {table} AS whole_row").fetchall()]

    def replace(self, cursor, table, rows):
        cursor.execute(f"DELETE FROM {table}")
        cursor.execute(f"INSERT INTO {table} SELECT * FROM unnest(%s::text[]::{table}[])", [rows])


def _database():
    return _Sqlite() if connection.vendor == "sqlite" else _Postgres()


@dataclass(frozen=True)
class _Snapshot:
    tables: dict
    """The rows of each table that changed."""
    counters: list
    """The last id given out in each table."""
    files: dict

    def restore(self, folder):
        # In one transaction, at whose end the rows that point at each other are all there.
        with transaction.atomic(), connection.cursor() as cursor:
            for table, rows in self.tables.items():
                _database().replace(cursor, table, rows)
            _database().set_counters(cursor, self.counters)
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


def restart_ids():
    """A rollback leaves PostgreSQL's counters as they are. Each gets a range of its own, so a mixed-up id shows."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            names = [name for name, _ in _Postgres().counters(cursor)]
            _Postgres().set_counters(cursor, [(name, 1000 * at) for at, name in enumerate(names, 1)])


def build_once(key, build, folder):
    """Leave the database and the storage in `folder` as `build()` would, calling it once for each key.

    The first test gets a copy too, so that no result depends on the order of the tests.
    """
    # Rows point at each other by id, so a copy fits only where the same ids have been given out.
    key = (key, *_counters())
    if key not in _taken:
        with transaction.atomic():
            before = _tables()
            build()
            changed = {table: rows for table, rows in _tables().items() if rows != before[table]}
            counters = _counters()
            transaction.set_rollback(True)
        files = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        _taken[key] = _Snapshot(changed, counters, files)
    _taken[key].restore(folder)


def _counters():
    with connection.cursor() as cursor:
        return _database().counters(cursor)


def _tables():
    with connection.cursor() as cursor:
        return {name: _database().rows(cursor, name) for name in connection.introspection.django_table_names()}
