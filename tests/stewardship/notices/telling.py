import json

from stewardship.notices.daily import write_days_messages
from stewardship.notices.events import find_events
from stewardship.notices.outbox import senders


def tell():
    """Do the workers' chores once, in this thread."""
    find_events()
    write_days_messages()
    for send in senders().values():
        send()


def heard(receiver):
    """The type and data of each notice, which are then forgotten."""
    notices = [json.loads(body) for *_, body in receiver.requests]
    receiver.requests.clear()
    return [(one["type"], one["data"]) for one in notices]
