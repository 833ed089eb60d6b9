"""The order of text that Python and Polars use, whatever the language that the database was set up for."""

from typing import Any

from django.db.models import Func


class ByCodePoint(Func):
    """A text column, for `order_by`. SQLite orders text in this way by itself."""

    template = "%(expressions)s"

    def as_postgresql(self, compiler: Any, connection: Any, **more: Any) -> Any:
        return self.as_sql(compiler, connection, template='%(expressions)s COLLATE "C"', **more)
