"""Draw a pattern's pairs at random, for stewards to answer on the review screen."""

import numpy as np
import polars as pl
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from stewardship.accounts.models import User
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Role
from stewardship.labels.decisions import Refused
from stewardship.patterns.board import ENDS, VERSIONED, Row
from stewardship.patterns.models import Lot, Pattern, Ticket
from stewardship.review.models import Answer, Queue, Skip, Task
from stewardship.review.pair_tasks import ask
from stewardship.review.queue import waiting
from stewardship.storage.rows import insert_rows, unguarded

MOST_DRAWN = 200


def draw(row: Row, access: Access, count: int | None = None) -> list[int]:
    """Have drawn pairs wait for this steward, by default as many as are advised. Returns their tasks' ids.

    Those that wait already count, so asking twice draws once.
    """
    access.require(Role.STEWARD, changing=True)
    if row.pattern.lot is None:
        row = _with_lot(row)
    lot, held = row.pattern.lot, drawn_for(row, access.user).count()
    assert lot
    wanted = (0 if held else row.standing.next_draws) if count is None else max(count - held, 0)
    # A pair that was answered elsewhere is drawn in its turn, with its answer.
    more = row.tickets.filter(~pl.col("is_drawn"), pl.col("label").is_null()).head(wanted)
    if not (held or more.height):
        raise Refused(_("Every pair of this sample has been drawn. Group the queue again to include later ones."))
    if more.height:
        # As asked pairs they stay in the queue, even if another answer comes to speak for their entities.
        ask(
            access.campaign,
            more.join(row.waiting.select(*ENDS, "score"), ENDS, "left", maintain_order="left"),
            Queue.REVIEW,
        )
        lot.drawn = more["place"][-1] + 1
        Lot.objects.filter(pk=lot.pk, drawn__lt=lot.drawn).update(drawn=lot.drawn)
    return list(drawn_for(row, access.user).order_by("pk").values_list("pk", flat=True))


def drawn_for(row: Row, user: User) -> QuerySet[Task]:
    """The tasks of a pattern's draws that this steward could answer now."""
    publication = row.board.publication
    skipped = Exists(Skip.objects.filter(task=OuterRef("pk"), user=user))
    answered = Exists(Answer.objects.filter(task=OuterRef("pk"), by=user, is_standing=True))
    is_free = Q(held_until=None) | Q(held_until__lt=timezone.now()) | Q(holder=user)
    tasks = waiting(publication).filter(row.pattern.tasks(publication, only_drawn=True))
    return tasks.filter(~skipped, ~answered, is_free, Q(assignee=None) | Q(assignee=user))


def _with_lot(row: Row) -> Row:
    """Shuffle the pattern's waiting pairs. Of two stewards who do so at once, both go on with the first one's."""
    if row.waiting.is_empty():
        raise Refused(_("No pair of this pattern is waiting."))
    lot, places = Lot.objects.create(campaign_id=row.pattern.campaign_id), _shuffled(row.waiting.height)
    tickets = row.waiting.select(pl.col(VERSIONED).name.suffix("_id"), place=pl.Series(places))
    insert_rows(Ticket, tickets, unguarded, lot_id=lot.pk)
    ours = Pattern.objects.filter(pk=row.pattern.pk)
    ours.filter(lot=None).update(lot=lot)
    if (pattern := ours.exclude(lot=None).select_related("lot").first()) is None:
        raise Refused(_("Someone has just split or regrouped that pattern."))
    return Row(row.board, pattern)


def _shuffled(count: int) -> list[int]:
    return list(np.random.default_rng().permutation(count).tolist())
