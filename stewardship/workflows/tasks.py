"""The Celery tasks. Each takes only an id, and is safe to run twice."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock, Thread
from time import sleep

from django.conf import settings
from django.db import close_old_connections

from stewardship.campaigns.models import Campaign
from stewardship.exchange import importing, uploads
from stewardship.jobs.broker import DECISIONS, app, forget_delivered, send
from stewardship.jobs.performing import Attempt, perform
from stewardship.jobs.scheduling import PERFORM_STEP, sweep_steps
from stewardship.joins import joining
from stewardship.joins import previews as join_previews
from stewardship.labels.batches import tidy_batches
from stewardship.labels.recording import APPLY_DECISIONS, request_applying
from stewardship.quality import mistakes, sampling
from stewardship.sources import previews, storing
from stewardship.teaching import refitting
from stewardship.workflows import applying, comparing, proposing, publishing, run_steps, tidying, updating
from stewardship.workflows.removing import deleting, erasing

logger = logging.getLogger(__name__)
_refitting = Lock()
_applying: "dict[int, Lock]" = defaultdict(Lock)
"""By campaign. Two threads would do the same work, and one of them in vain."""

STEP_HANDLERS: dict[str, Callable[[Attempt], None]] = {
    previews.STEP: previews.make_preview,
    "store": storing.store,
    "propose": proposing.propose_rules,
    "standardise": run_steps.standardise,
    "block": run_steps.block,
    "fit": run_steps.fit,
    "score": run_steps.score,
    "group": run_steps.group,
    "update": updating.update_run,
    "publish": publishing.publish,
    "compare": comparing.compare,
    "erase": erasing.erase,
    "scrub": erasing.scrub,
    "delete": deleting.delete,
    "measure": refitting.measure,
    "join": joining.join_files,
    join_previews.STEP: join_previews.read_files,
    uploads.CHECK_STEP: importing.check_file,
    uploads.IMPORT_STEP: importing.import_file,
    sampling.STEP: sampling.draw_pairs,
    mistakes.STEP: mistakes.check_misses,
}


@app.task(name=PERFORM_STEP)
def perform_step(step_id: int) -> None:
    with _usable_connection():
        perform(step_id, STEP_HANDLERS)


@app.task(name=APPLY_DECISIONS)
def apply_decisions(campaign_id: int) -> None:
    with _applying[campaign_id], _usable_connection():
        for campaign in Campaign.objects.filter(pk=campaign_id):
            applying.apply_decisions(campaign)
        refitting.request_refit(campaign_id)


@app.task(name=refitting.REFIT)
def refit(campaign_id: int) -> None:
    # One at a time, so that a thread is always free for decisions. The one that is going catches up.
    if _refitting.acquire(blocking=False):
        try:
            with _usable_connection():
                for campaign in Campaign.objects.filter(pk=campaign_id):
                    while refitting.refit(campaign):
                        pass
        finally:
            _refitting.release()


def sweep() -> None:
    """No broker is the record of work to do. This sends again whatever the database says is outstanding."""
    sweep_steps()
    tidy_batches()
    for campaign_id in applying.campaigns_behind():
        request_applying(campaign_id)
    for campaign_id in refitting.campaigns_behind():
        send(refitting.REFIT, campaign_id, DECISIONS)
    forget_delivered()


def start_chores() -> None:
    """Each has a thread, so that a storage that hangs does not hold up the sweep."""
    for chore, share in ((sweep, 1 / 6), (tidying.delete_abandoned_files, 1), (tidying.tidy_campaigns, 40)):
        Thread(target=_repeat, args=(chore, share * settings.STEP_STALE_SECONDS), daemon=True).start()


def _repeat(chore: Callable[[], None], seconds: float) -> None:
    while True:
        try:
            with _usable_connection():
                chore()
        except Exception:
            logger.exception("The chore %s failed, and will be tried again", chore.__name__)
        sleep(seconds)


@contextmanager
def _usable_connection() -> Iterator[None]:
    close_old_connections()
    try:
        yield
    finally:
        close_old_connections()
