"""The reader of Parquet. A file is measured before it is read, as it stores a repeated value only once."""

from collections.abc import Iterator
from typing import Any

import polars as pl
from thrift.protocol.TCompactProtocol import TCompactProtocol
from thrift.Thrift import TException, TType
from thrift.transport.TTransport import TMemoryBuffer

from matching.core import InputError
from matching.io.given_file import Given
from matching.io.grid import checked_names
from matching.io.table import Table

_ROW_GROUPS, _COLUMNS, _METADATA, _VALUES, _UNPACKED_BYTES = 4, 1, 3, 5, 6
"""The numbers of fields in the format's parquet.thrift."""
_DAMAGED = (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, TException, EOFError, KeyError)


def read_parquet(given: Given) -> Table:
    try:
        scan = pl.scan_parquet(given.data)
        given.check_shape(scan.select(pl.len()).collect().item(), len(schema := scan.collect_schema()))
        _check_pages(given)
        sizes = (size for at, kind in enumerate(schema.values()) for size in _text_sizes(pl.nth(at), kind))
        total = pl.sum_horizontal(pl.lit(0), *(size.cast(pl.Int64).sum() for size in sizes))
        given.check_unpacked(scan.select(total).collect(engine="streaming").item())
        table = Table.of(given.name, scan.collect())
    except _DAMAGED:
        raise InputError(f"{given.name} is not a whole Parquet file. It may have been cut short.") from None
    given.check_shape(*table.values.shape)
    table.values.columns = checked_names(table.values.columns, given.name)
    return given.check_cells(given.table(table.values, None))


def _check_pages(given: Given) -> None:
    """Refuse pages that unpack to too many bytes or values.

    The footer states both, but Polars does not pass them on.
    """
    footer = given.data[-8 - int.from_bytes(given.data[-8:-4], "little") : -8]
    groups = _thrift(TCompactProtocol(TMemoryBuffer(footer)), TType.STRUCT)[_ROW_GROUPS]
    chunks = [column[_METADATA] for group in groups for column in group[_COLUMNS]]
    given.check_unpacked(sum(chunk[_UNPACKED_BYTES] for chunk in chunks))
    given.check_shape(sum(chunk[_VALUES] for chunk in chunks), 1)


def _thrift(reader: TCompactProtocol, kind: int) -> Any:
    """Decode a Thrift value, a struct as its fields by number. Of plain values, long integers and bytes are kept."""
    if kind == TType.STRUCT:
        fields = {}
        reader.readStructBegin()
        while (field := reader.readFieldBegin())[1] != TType.STOP:
            fields[field[2]] = _thrift(reader, field[1])
            reader.readFieldEnd()
        reader.readStructEnd()
        return fields
    if kind == TType.LIST:
        kind, count = reader.readListBegin()
        items = [_thrift(reader, kind) for _ in range(count)]
        reader.readListEnd()
        return items
    return reader.readI64() if kind == TType.I64 else reader.readBinary() if kind == TType.STRING else reader.skip(kind)


def _text_sizes(column: pl.Expr, kind: Any) -> Iterator[pl.Expr]:
    """Yield the length of each text at any depth, which Polars gives without copying a dictionary's values."""
    if kind == pl.Struct:
        for at, field in enumerate(kind.fields):
            yield from _text_sizes(column.struct[at], field.dtype)
    elif kind.is_nested():
        yield from _text_sizes(column.explode(), kind.inner)
    elif kind in (pl.Categorical, pl.Enum):
        yield column.cat.len_bytes()
    elif kind in (pl.String, pl.Binary):
        yield column.cast(pl.Binary).bin.size()
