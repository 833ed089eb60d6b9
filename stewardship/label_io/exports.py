"""Labels as a stream of bytes in any format, whole or in parts for training, validating and testing."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import cast
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import polars as pl
from django.db.models import QuerySet
from django.http import StreamingHttpResponse

from matching.cluster import connected_components
from matching.core import Ints
from matching.evaluation import LEFT_OUT, split_pairs
from matching.io import find_column
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Campaign
from stewardship.campaigns.reveals import log_exported
from stewardship.entities.models import crosswalk
from stewardship.label_io.columns import Columns
from stewardship.label_io.formats.table import FORMATS, Format
from stewardship.label_io.selection import ID_COLUMN, SIDES, SOURCE_COLUMN, Selection
from stewardship.labels.models import IS_ANSWERED, Label, Verdict
from stewardship.runs.models import Publication
from stewardship.storage.rows import read_rows
from stewardship.web.downloads import CSV, XLSX, csv_chunks, download, workbook_chunks

PARTS = ("train", "validation", "test")
_TYPES = {"csv": CSV, "xlsx": XLSX, "json": "application/json", "jsonl": "application/jsonl"}
_LINES_IN_A_CHUNK = 1_000


@dataclass(frozen=True)
class Split:
    shares: tuple[int, ...] = (60, 20, 20)
    seed: int = 1


def parts(campaign: Campaign, labels: Selection, how: Split) -> dict[str, Selection]:
    """Split labels into parts that share no entity. Pairs that would put one in two parts go in `left_out`."""
    entity = _entities(campaign, labels.rows)
    found = split_pairs(entity[: labels.rows.height], entity[labels.rows.height :], how.shares, how.seed)
    names = {at: name for at, name in enumerate(PARTS) if how.shares[at]}
    names |= {LEFT_OUT: "left_out"} if LEFT_OUT in found else {}
    return {name: replace(labels, rows=labels.rows.filter(found == at), implied=()) for at, name in names.items()}


def _entities(campaign: Campaign, pairs: pl.DataFrame) -> Ints:
    """An entity number for each left record and then each right one. Matches count even if not yet applied."""
    members = read_rows(crosswalk(Publication.of(campaign)), record=pl.Int64, entity_id=pl.String)
    links = pl.concat(
        [
            members.select(left="record", right=pl.col("record").min().over("entity_id")),
            read_rows(campaign.labels.filter(verdict=Verdict.MATCH), left=pl.Int64, right=pl.Int64),
        ]
    )
    ends = [frame[side].to_numpy() for frame in (links, pairs) for side in SIDES]
    records = np.unique(np.concatenate(ends))
    left, right, *wanted = (np.searchsorted(records, side) for side in ends)
    return np.unique(connected_components(len(records), left, right)[np.concatenate(wanted)], return_inverse=True)[1]


@dataclass(frozen=True)
class Export:
    file_name: str
    content_type: str
    chunks: Iterator[bytes]

    def download(self) -> StreamingHttpResponse:
        return download(self.file_name, self.chunks, self.content_type)


def export_labels(
    access: Access,
    labels: QuerySet[Label],
    format_name: str = "csv",
    *,
    split: Split | None = None,
    exact: bool = True,
    id_column: str = ID_COLUMN,
    source_column: str = SOURCE_COLUMN,
) -> Export:
    """Export labels as a file or, with `split`, a zip of parts. Unless `exact`, a CSV is safe in a spreadsheet."""
    access.require_exporting()
    campaign, shape = access.campaign, FORMATS[format_name]
    # Only a column `origin` can tell an implied pair from an answer.
    labels = labels if shape.has_origins else labels.filter(IS_ANSWERED)
    chosen = Selection.of(labels.filter(campaign=campaign), columns := Columns(campaign, access))
    chosen = replace(chosen.only(*shape.verdicts), id_column=id_column, source_column=source_column)
    count = chosen.rows.height
    after = f"{count:,} label{'s' * (count != 1)}" + (f", split with the seed {split.seed}" if split else "")
    log(campaign.pk, access.user, Event.EXPORT, f"Exported labels as {shape.title}", after=after)
    given = columns.names if shape.has_values else [find_column(columns.names, id_column) or ""]
    log_exported(campaign, access.user, "labels", set(given) - columns.masked if count else ())
    stem = "labels" if format_name == shape.extension else f"labels-{format_name}"
    if split is None:
        return Export(f"{stem}.{shape.extension}", _TYPES[shape.extension], _written(shape, chosen, exact=exact))
    files = parts(campaign, chosen, split)
    written = {f"{name}.{shape.extension}": _written(shape, part, exact=exact) for name, part in files.items()}
    return Export(f"{stem}.zip", "application/zip", _zipped(written))


def _written(shape: Format, labels: Selection, *, exact: bool) -> Iterator[bytes]:
    if shape.extension == "csv":
        yield from map(str.encode, csv_chunks(cast(Iterator[Sequence[object]], shape.write(labels)), exact=exact))
    elif shape.extension == "xlsx":
        yield from workbook_chunks(cast(Iterator[Sequence[object]], shape.write(labels)))
    else:
        lines = cast(Iterator[str], shape.write(labels))
        while text := "".join(islice(lines, _LINES_IN_A_CHUNK)):
            yield text.encode()


class _Pipe(io.BytesIO):
    """A buffer that is emptied as a zip is streamed. It has no position, which makes `ZipFile` write only forwards."""

    def tell(self) -> int:
        raise OSError

    def take(self) -> bytes:
        data = self.getvalue()
        self.seek(0)
        self.truncate()
        return data


def _zipped(files: Mapping[str, Iterable[bytes]]) -> Iterator[bytes]:
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        for name, chunks in files.items():
            # Without a date, so that the same labels give the same bytes.
            entry = ZipInfo(name)
            entry.compress_type, entry.external_attr = ZIP_DEFLATED, 0o644 << 16
            with archive.open(entry, "w", force_zip64=True) as file:
                for chunk in chunks:
                    file.write(chunk)
                    yield pipe.take()
    yield pipe.take()
