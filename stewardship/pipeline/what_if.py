"""Start, publish and discard a what-if, which runs draft rules beside the published results."""

from contextlib import suppress

from matching.core import InputError
from matching.rules import RuleSet, dump_rules
from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.changes import add_version
from stewardship.campaigns.models import Campaign, parsed_rules
from stewardship.jobs.models import UNFINISHED, State
from stewardship.jobs.scheduler import end_job, queue_locked, start_job
from stewardship.rules.drafts import Editing, discard_draft
from stewardship.runs.files import RunFiles
from stewardship.runs.lifecycle import UP_TO_PUBLISHING, add_run
from stewardship.runs.models import Publication, Run
from stewardship.sources.tables import with_keys


def start_what_if(campaign: Campaign, user: User | None, rules: RuleSet | None = None) -> Run:
    """Start a what-if of these rules, or else of the campaign's draft. It replaces any earlier what-if."""
    with queue_locked(campaign.serial_queue):
        editing = Editing.of(campaign)
        if Publication.of(campaign).run is None:
            raise InputError("There are no results to compare with yet. Save the rules and run them.")
        if (rules := rules or editing.rules) is None:
            raise InputError("The draft is not complete yet.")
        if earlier := open_what_if(campaign):
            discard_what_if(earlier, user)
        job, yaml = (
            start_job(campaign.serial_queue, [*UP_TO_PUBLISHING, "compare"]),
            dump_rules(with_keys(rules, campaign)),
        )
        return add_run(campaign, user, job, purpose=Run.Purpose.WHAT_IF, rule_set=editing.latest, draft_yaml=yaml)


def open_what_if(campaign: Campaign) -> Run | None:
    """The what-if that is going, or that waits to be published or discarded."""
    last = campaign.runs.filter(purpose=Run.Purpose.WHAT_IF).select_related("job").order_by("number").last()
    return last if last and (last.comparison or last.job.unfinished) else None


def tried_the_present_rules(run: Run, editing: Editing) -> bool:
    """Whether the what-if ran the rules as they stand. False once the draft has been edited or discarded."""
    return editing.rules is not None and dump_rules(editing.rules) == dump_rules(parsed_rules(run.draft_yaml))


def publish_what_if(run: Run, user: User | None) -> None:
    """Save its rules as a version, and have a worker publish the very results that were shown."""
    campaign = run.campaign
    with queue_locked(campaign.serial_queue) as serial_queue:
        campaign.lock()
        run.refresh_from_db()
        if run.purpose != Run.Purpose.WHAT_IF:
            return
        editing = Editing.of(campaign)
        if serial_queue.jobs.filter(state__in=UNFINISHED).exists():
            raise InputError("A load or a run is going. Wait until it is done.")
        if not run.comparison or run.base != Publication.of(campaign).run:
            raise InputError("This what-if has been discarded or overtaken. Try the draft again.")
        if editing.latest and editing.latest != run.rule_set and editing.latest.yaml != run.draft_yaml:
            raise InputError(f"Version {editing.latest.number} of the rules was saved meanwhile. Try the draft again.")
        if not tried_the_present_rules(run, editing):
            raise InputError("Nothing was published, because the draft has changed since this what-if. Try it again.")
        discard_draft(editing)
        rules, learned = parsed_rules(run.draft_yaml), run.rules.learned_rule
        rules = rules.with_model(learned.model) if learned else rules
        rules = rules.model_copy(update={"survivorship": run.rules.survivorship})
        run.rule_set = add_version(campaign, rules, user, f"Tried in run {run.number}")
        run.purpose, run.comparison, run.why_full = Run.Purpose.MATCH, {}, "It began as a what-if."
        run.job, run.started_by = start_job(campaign.serial_queue, ["publish"]), user
        run.save()


def discard_what_if(run: Run, user: User | None) -> None:
    """Cancel a what-if and delete its findings and files. The draft stays."""
    with queue_locked(run.campaign.serial_queue):
        if open_what_if(run.campaign) != run:
            return
        end_job(run.job, State.CANCELLED)
        Run.objects.filter(pk=run.pk).update(comparison={})
        log(run.campaign_id, user, Event.RUN, f"Discarded run {run.number} (what-if)", before="open", after="discarded")
    # A step may still be writing there. What stays is deleted later, as abandoned.
    with suppress(OSError):
        RunFiles(run).folder.delete()
