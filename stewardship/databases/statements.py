"""The table or the query that an owner names, as something to select from.

The server is what enforces one statement that only reads. These checks give a clear message first, and refuse what a
read-only transaction would allow.
"""

import re

from sqlalchemy import Connection, TableClause, TextClause, false, select, table, text

from matching.core import InputError

_QUOTED_OR_COMMENT = re.compile(
    r"""'[^']*'|"[^"]*"|`[^`]*`|(?<![\w$])(\$\w*\$).*?\1|--[^\n\r]*|/\*(?![!M]).*?\*/""", re.DOTALL
)
_REACHES_OUT = re.compile(
    r"""\b( load_file | outfile | dumpfile | load_extension | openrowset | opendatasource | openquery
    | dblink\w* | lo_import | lo_export | pg_read_\w*file | pg_ls_\w+ | pg_stat_file | pg_file_\w+ | set_config
    | pg_terminate_backend | pg_cancel_backend | query_to_xml\w* | ts_stat | ts_rewrite )\b | \bU&" """,
    re.IGNORECASE | re.VERBOSE,
)
"""It is sought in quotes and comments too, as databases differ on where those end."""
_LONGEST_NAME = 63


def relation(table_name: str, query: str) -> TableClause | TextClause:
    if bool(table_name.strip()) == bool(query.strip()):
        raise InputError("Give either a table or a query.")
    if table_name.strip():
        schema, name = split_name(table_name)
        return table(name, schema=schema)
    # SQLAlchemy would take :name for a parameter.
    return text("(\n{}\n) extracted".format(_one_select(query).replace(":", r"\:")))


def columns_of(session: Connection, rows: TableClause | TextClause) -> list[str]:
    no_rows = select(text("*")).select_from(rows).where(false())
    # PostgreSQL takes one statement for a cursor. Without one it runs several, and a COMMIT would end READ ONLY.
    with session.execute(no_rows, execution_options={"stream_results": True}) as result:
        return list(result.keys())


def split_name(given: str) -> tuple[str | None, str]:
    """The schema, if there is one, and the name of a table."""
    schema, _, name = given.strip().rpartition(".")
    if not name or not given.strip().isprintable():
        raise InputError("Write a table's name as the database has it, without quotes: suppliers or erp.suppliers.")
    return schema or None, name


def split_new_name(given: str) -> tuple[str | None, str]:
    """As `split_name`, for a table to be created. PostgreSQL would cut a longer name short, to that of another."""
    schema, name = split_name(given)
    if max(len(part.encode()) for part in (schema or "", name)) > _LONGEST_NAME:
        raise InputError(f"A table's name can have up to {_LONGEST_NAME} bytes.")
    return schema, name


def _one_select(query: str) -> str:
    if found := _REACHES_OUT.search(query):
        raise InputError(f"A query may only read tables, so it cannot use {found[0]}.")
    # Of the same length, so that places in it are places in the query.
    bare = _QUOTED_OR_COMMENT.sub(lambda one: (" " if one[0][0] in "-/" else "_") * len(one[0]), query)
    bare = bare.rstrip("; \t\r\n")
    if ";" in bare or not re.match(r"[\s(]*(select|with)\b", bare, re.IGNORECASE):
        raise InputError("A query is one statement, which starts with SELECT or WITH.")
    depth = 0
    for bracket in re.findall(r"[()]", bare):
        if (depth := depth + (1 if bracket == "(" else -1)) < 0:
            break
    if depth or re.search(r"['\"`\0]|/\*", bare) or "\0" in query:
        raise InputError("The query's brackets, quotes or comments are not paired. In text, write a quote as ''.")
    return query[: len(bare)]
