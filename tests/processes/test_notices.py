"""Real workers send notices, beside a receiver that does not answer."""

import json
from urllib.request import Request, urlopen

import pytest

from tests.processes.caller import loaded_campaign
from tests.receivers import receiving
from tests.services import PATIENCE, eventually
from tests.stewardship.examples import RULES, SUPPLIERS


@pytest.mark.services
def test_a_slow_receiver_holds_up_no_run_and_no_other_receiver(site):
    api = loaded_campaign(site, SUPPLIERS, RULES)["admin"]

    def call(method, path, **sent):
        headers = {"Authorization": f"Bearer {api.token}", "Content-Type": "application/json"}
        request = Request(f"{site.url}/api/webhooks{path}", json.dumps(sent).encode(), headers, method=method)
        with urlopen(request, timeout=PATIENCE) as reply:
            return json.loads(reply.read() or "null")

    with receiving() as slow, receiving() as quick:
        slow.is_awake.clear()
        ours = {"campaign": api.get()["id"], "topics": ["changed"]}
        stuck, heard = (call("POST", "", url=one.url, **ours) for one in (slow, quick))
        try:
            call("POST", f"/{stuck['id']}/test")
            eventually(lambda: slow.requests)
            api.run()
            eventually(lambda: quick.requests)
        finally:
            # The site outlives the receivers, whose ports may then be another's.
            for webhook in (stuck, heard):
                call("DELETE", f"/{webhook['id']}")
        told = [(one["type"], one["data"]["new"]) for one in quick.verified(heard["secret"])]
        assert told == [("entities.changed", 6)]
