"""Find entities by an id, a source key or any value, across case, accents and punctuation."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from matching.incremental import ABSENT
from matching.io import Records
from matching.normalise import compact, fold_letters
from stewardship.entities.models import Membership, entity_ids
from stewardship.entities.overrides import overrides_by_entity
from stewardship.runs.files import RunFiles
from stewardship.runs.models import Publication, Run
from stewardship.sources.models import Record

MOST_RECORDS = 1_000
LONGEST_QUERY = 200
_EDGE = "\x1f"


@dataclass(frozen=True)
class Found:
    entity_ids: list[str]
    """The best first."""
    is_cut_short: bool


def write_search_text(run: Run, records: Records) -> pl.DataFrame:
    """Store each record's searchable text. Scanning it in memory is quick, and the same on both databases."""
    files = RunFiles(run)
    if run.changes and run.base and (earlier := RunFiles(run.base).work).holds("search"):
        was = files.change()[0]
        arrived = np.flatnonzero(was == ABSENT)
        known = earlier.read("search")
        rows = np.where(was == ABSENT, known.height + np.cumsum(was == ABSENT) - 1, was)
        frame = pl.concat([known, _texts(Records(records.ids[arrived], records.values[arrived]))])[rows]
    else:
        frame = _texts(records)
    files.work.write("search", frame)
    return frame


def _texts(records: Records) -> pl.DataFrame:
    columns = (pl.lit(column) for column in (records.ids["source_key"], *records.values))
    joined = pl.select(pl.concat_str(pl.lit(""), *columns, pl.lit(""), separator=_EDGE)).to_series()
    text = fold_letters(joined).str.replace_all(rf"[^\p{{L}}\p{{N}}\p{{M}}{_EDGE}]+", "")
    return records.ids.select("record", text=text)


def search(publication: Publication, wanted: str) -> Found:
    records, is_cut_short = find_records(publication, wanted)
    members = Membership.objects.at(publication.generation).filter(record__in=records)
    entity_of = dict(members.values_list("record", "entity_id"))
    ids = [entity_of[record] for record in records if record in entity_of]
    return Found(list(dict.fromkeys([*ids, *_overridden(publication, _words(wanted))])), is_cut_short)


def find_records(publication: Publication, wanted: str) -> tuple[list[int], bool]:
    """The ids of the records that a search finds, the best first, and whether there were more.

    An id or key comes first, then a whole value, then the words side by side, then the words anywhere in a record.
    """
    assert publication.run
    wanted = wanted.replace("\0", "").strip()
    records = list(entity_ids(publication).filter(entity_id=wanted.upper()).values_list("anchor", flat=True))
    keyed = Record.objects.filter(source__in=list(publication.campaign.sources.all()), key=wanted)
    records += keyed.values_list("pk", flat=True)
    found = _best_first(_search_text(publication.run, publication.run.published_at), _words(wanted))
    return records + found["record"].head(MOST_RECORDS).to_list(), found.height > MOST_RECORDS


def _words(wanted: str) -> list[str]:
    return list(filter(None, compact(pl.Series(wanted[:LONGEST_QUERY].split(), dtype=pl.String))))


def _best_first(texts: pl.DataFrame, words: list[str]) -> pl.DataFrame:
    for word in sorted(words, key=len, reverse=True):
        texts = texts.filter(pl.col("text").str.contains(word, literal=True))
    if not words:
        return texts.clear()
    phrase = "".join(words)
    forms = (f"{_EDGE}{phrase}{_EDGE}", f"{_EDGE}{phrase}", phrase)
    fit = pl.sum_horizontal(pl.col("text").str.contains(form, literal=True) for form in forms)
    return texts.select("record", fit=fit).sort("fit", descending=True, maintain_order=True)


def _overridden(publication: Publication, words: list[str]) -> list[str]:
    """The entities whose typed values have the words. They need their own search, as no record has them."""
    typed = publication.campaign.overrides.filter(source_record=None, is_undone=False, value__isnull=False)
    texts = pl.DataFrame(list(typed.values_list("pk", "value")), {"record": pl.Int64, "text": pl.String}, orient="row")
    found = _best_first(texts.with_columns(compact(texts["text"])), words)["record"].head(MOST_RECORDS).to_list()
    if not found:
        return []
    by_entity = overrides_by_entity(publication).items()
    return [entity_id for entity_id, ones in by_entity if any(one.pk in found for one in ones.in_force.values())]


@lru_cache(maxsize=2)
def _search_text(run: Run, published_at: object) -> pl.DataFrame:
    files = RunFiles(run)
    return files.work.read("search") if files.work.holds("search") else write_search_text(run, files.prepared().records)
