"""What blind review hides. While a task waits for its second steward, only the first sees what the first said."""

from django.db.models import Exists, OuterRef, QuerySet

from stewardship.accounts.models import User
from stewardship.review.models import OPEN, Answer, Comment


def visible_comments(user: User) -> QuerySet[Comment]:
    """The comments that a user may read. Whatever shows, counts or searches comments starts from these."""
    return Comment.objects.filter(~_is_by_a_first_steward(user))


def visible_answers(user: User) -> QuerySet[Answer]:
    return Answer.objects.filter(~_is_by_a_first_steward(user), is_undone=False)


def _is_by_a_first_steward(user: User) -> Exists:
    firsts = Answer.objects.filter(is_standing=True, task__state__in=OPEN).exclude(by=user)
    return Exists(firsts.filter(task=OuterRef("task"), by=OuterRef("by")))
