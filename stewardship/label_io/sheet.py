"""The audit sample's unanswered pairs as a spreadsheet, to fill in and import."""

from collections.abc import Iterator

from django.db.models import Exists, QuerySet

from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Campaign
from stewardship.campaigns.reveals import log_exported
from stewardship.entities.models import Membership
from stewardship.label_io.columns import Columns
from stewardship.label_io.formats.ours import PAIR, VERSIONS
from stewardship.label_io.selection import NEITHER_ERASED, SIDES, Side
from stewardship.labels.models import IS_FRESH_ANSWER, Label, Origin
from stewardship.quality.models import Draw, Sample
from stewardship.runs.models import SAME_PAIR, Publication
from stewardship.storage.rows import narrowed


def unanswered(campaign: Campaign) -> QuerySet[Draw]:
    sample, answer = Sample.in_force(campaign), Label.objects.filter(IS_FRESH_ANSWER, **SAME_PAIR)
    draws = sample.current_draws() if sample else Draw.objects.none()
    return draws.filter(~Exists(answer), NEITHER_ERASED).order_by("turn")


def sample_sheet(access: Access) -> tuple[list[str], Iterator[list[str]]]:
    """The spreadsheet's header and rows. It has no score, stratum or chance, which would sway the answer."""
    access.require_exporting()
    columns = Columns(access.campaign, access)
    draws = list(unanswered(access.campaign).values_list("left", "right", "design"))
    members = Membership.objects.at(Publication.of(access.campaign).generation)
    wanted = ("record", "record__source__name", "record__key", "version__load", "version__cells")
    queries = narrowed(members, "record", {end for *ends, _ in draws for end in ends})
    records = {record: Side(*rest) for rows in queries for record, *rest in rows.values_list(*wanted)}
    log(access.campaign.pk, access.user, Event.EXPORT, "Exported the audit sample", after=f"{len(draws):,} pairs")
    log_exported(access.campaign, access.user, "the audit sample", set(columns.names) - columns.masked if draws else ())

    def row(design: str, *sides: Side) -> list[str]:
        values = zip(*(columns.values(side.load, side.cells).values() for side in sides), strict=True)
        return [
            *(name for side in sides for name in (side.source, side.key)),
            *("", Origin.AUDIT.value),
            *(value for both in values for value in both),
            design,
            *(columns.fingerprint(side.load, side.cells) for side in sides),
        ]

    header = [*PAIR, *(f"{side}.{name}" for name in columns.names for side in SIDES), "sample", *VERSIONS]
    # A new run may lack a record until the sample has been drawn from it again.
    return header, (row(design, records[a], records[b]) for a, b, design in draws if a in records and b in records)
