"""Group a campaign's queue into patterns, and split one."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from matching import patterns
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Campaign, Role
from stewardship.labels.decisions import Refused
from stewardship.labels.models import SettledPair
from stewardship.patterns.board import Board, Row
from stewardship.patterns.models import Lot, Pattern, Ticket, stored
from stewardship.runs.models import Publication
from stewardship.storage.rows import delete_unreferenced, unguarded

_ABANDONED_AFTER = timedelta(hours=1)


def group_after_run(publication: Publication, *, is_update: bool) -> None:
    """Group a full run's queue, unless that would lose a sample which still fits the rules."""
    assert publication.run
    held, traits = list(publication.campaign.patterns.all()), {trait.name for trait in publication.run.rules.traits}
    still_fit = all(part.letters.keys() <= traits for one in held for part in one.parts)
    if not (still_fit and any(is_update or one.lot_id for one in held)):
        _group(Board(publication))


def regroup(board: Board, access: Access) -> None:
    """Group the queue afresh, by all the answers so far. The samples start again, and their answers stay labels."""
    access.require(Role.STEWARD, changing=True)
    _group(board)


def split(row: Row, access: Access) -> list[Pattern]:
    """Replace a pattern by two. Each needs draws of its own, since its answers so far chose where to cut."""
    access.require(Role.STEWARD, changing=True)
    if (halves := row.standing.halves) is None:
        raise Refused(_("Nothing separates this pattern's answers yet. Answer more of its pairs."))
    with transaction.atomic():
        access.campaign.lock()
        if not Pattern.objects.filter(pk=row.pattern.pk).delete()[0]:
            raise Refused(_("Someone has just split or regrouped that pattern."))
        made = _store(row.board, halves, row.pattern.grouped_with)
    tidy(access.campaign)
    return made


def tidy(campaign: Campaign) -> None:
    """Delete the lots that no pattern has, and what a request that died left of a lot or a settlement."""
    long_ago = timezone.now() - _ABANDONED_AFTER
    lots = Lot.objects.filter(Q(drawn__gt=0) | Q(made_at__lt=long_ago), campaign=campaign, pattern=None)
    unfinished = campaign.settlements.filter(action=None, made_at__lt=long_ago)
    if ids := list(lots.values_list("pk", flat=True)):
        delete_unreferenced(Ticket.objects.filter(lot__in=ids), unguarded)
        Lot.objects.filter(pk__in=ids).delete()
    if ids := list(unfinished.values_list("pk", flat=True)):
        delete_unreferenced(SettledPair.objects.filter(settlement__in=ids), unguarded)
        unfinished.filter(pk__in=ids).delete()


def _group(board: Board) -> None:
    campaign, doubts = board.publication.campaign, board.doubts
    found = patterns.group(doubts)
    with transaction.atomic():
        campaign.lock()
        campaign.patterns.all().delete()
        _store(board, found, int(doubts.is_answered.sum()))
    tidy(campaign)


def _store(board: Board, found: Sequence[patterns.Pattern], grouped_with: int) -> list[Pattern]:
    common = {"campaign_id": board.publication.campaign_id, "grouped_with": grouped_with}
    made = [Pattern(**common, conditions=stored(one), described=stored(board.doubts.described(one))) for one in found]
    return Pattern.objects.bulk_create(made)
