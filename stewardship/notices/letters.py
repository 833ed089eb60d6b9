"""The words of the e-mails."""

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from stewardship.notices.models import Notice

_REASON = "The reason is not in this message, as it can quote a record."
_LETTERS = {
    "load.failed": ("Load {load} failed", f"Load {{load}} failed. {_REASON}", "sources"),
    "run.failed": ("Run {run} failed", f"Run {{run}} failed. {_REASON}", "run"),
    "write.failed": (
        "A write-back failed",
        f"Destination {{destination}} could not be written. {_REASON}",
        "databases",
    ),
    "schedule.failed": ("A schedule failed", "Schedule {schedule} could not begin its step “{step}”.", "schedules"),
    "load.waiting": (
        "A load waits for an owner",
        "Load {load} looks like a mistake. Its schedule matches and writes nothing until an owner confirms it.",
        "preview",
    ),
    "run.waiting": (
        "Run {run} waits for an owner",
        "Run {run} would merge or split far more than usual, and is not published or written back.\n\n"
        "Merges: {merges:,} (limit {most_merges:,})\nSplits: {splits:,} (limit {most_splits:,})",
        "run",
    ),
    "schedule.missed": (
        "A schedule was missed",
        "Schedule {schedule} did not start at {due_at}, because no worker was running or its last time had not ended. "
        "It catches up once.",
        "schedules",
    ),
}
"""By kind of notice: the subject, the text, and the page to open."""
_ARGUMENTS = {"run": "run", "preview": "load"}


def letter_of(notice: Notice) -> tuple[str, str]:
    subject, text, page = _LETTERS[notice.kind]
    arguments = [notice.data[_ARGUMENTS[page]]] if page in _ARGUMENTS else []
    body = signed(f"{text.format_map(notice.data)}\n\n{link(page, notice.campaign_id, *arguments)}")
    return f"{notice.campaign}: {subject.format_map(notice.data)}", body


def link(page: str, *arguments: object) -> str:
    """A page's address. It has a host only if the installation knows its own."""
    return (settings.PUBLIC_URL or "").strip().rstrip("/") + reverse(page, args=arguments)


def signed(text: str) -> str:
    return f"{text}\n\n-- \n{_('Choose what Stewardship tells you:')} {link('notices')}\n"
