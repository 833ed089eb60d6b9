"""Answers and comments as browsers post them."""

from collections import defaultdict

from django import forms
from django.core.exceptions import BadRequest
from django.http import QueryDict

from stewardship.entities.forms import posted_choices, posted_fingerprints, posted_ids
from stewardship.labels.models import PAIR_ANSWERS, Verdict
from stewardship.review.models import LONGEST_COMMENT, Queue, Task
from stewardship.review.replies import CHANGE_ANSWERS, ChangeReply, GoldenReply, GroupReply, PairReply, Reply


class CommentForm(forms.Form):
    text = forms.CharField(label="Comment", max_length=LONGEST_COMMENT)


def posted_reply(task: Task, posted: QueryDict) -> Reply:
    seen, answer = posted_ids(posted.get("seen", "").split()), posted.get("answer")
    if task.queue == Queue.GOLDEN:
        return GoldenReply(posted_choices(posted), seen, posted_fingerprints(posted))
    if task.queue == Queue.GUARDED:
        if answer not in CHANGE_ANSWERS:
            raise BadRequest("The answer is incomplete.")
        return ChangeReply(CHANGE_ANSWERS[answer], seen)
    if task.is_pair and answer in PAIR_ANSWERS:
        return PairReply.of(str(answer), seen)
    if task.is_pair or len(letters := posted.getlist("part")) != len(seen):
        raise BadRequest("The answer is incomplete.")
    parts = defaultdict(list)
    for version, letter in zip(seen, letters, strict=True):
        parts[{Verdict.MATCH.value: "", Verdict.DISTINCT.value: version}.get(answer or "", letter)].append(version)
    return GroupReply(list(parts.values()))
