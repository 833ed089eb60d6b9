"""What a load and a run leave in SQLite and the storage, kept so that the next test can have a copy."""

from dataclasses import dataclass

from django.db import connection, transaction

_taken = {}


@dataclass(frozen=True)
class _Snapshot:
    tables: dict
    """The rows of each table that changed."""
    files: dict

    def restore(self, folder):
        with connection.cursor() as cursor:
            for table, rows in self.tables.items():
                cursor.execute(f"DELETE FROM {table}")
                if rows:
                    cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(rows[0]))})", rows)
        for name, content in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


def build_once(key, build, folder):
    """Leave the database and the storage in `folder` as `build()` would, calling it once for each key.

    The first test gets a copy too, so that no result depends on the order of the tests.
    """
    with connection.cursor() as cursor:
        # Rows point at each other by id, so a copy fits only where the same ids have been given out.
        key = (key, *sorted(cursor.execute("SELECT * FROM sqlite_sequence").fetchall()))
    if key not in _taken:
        with transaction.atomic():
            before = _tables()
            build()
            changed = {table: rows for table, rows in _tables().items() if rows != before[table]}
            transaction.set_rollback(True)
        files = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        _taken[key] = _Snapshot(changed, files)
    _taken[key].restore(folder)


def _tables():
    # The counters of ids come last, as restoring the other tables moves them.
    names = [*connection.introspection.django_table_names(), "sqlite_sequence"]
    with connection.cursor() as cursor:
        return {name: cursor.execute(f"SELECT * FROM {name} ORDER BY rowid").fetchall() for name in names}
