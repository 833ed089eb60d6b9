from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from tests.processes.caller import loaded_campaign
from tests.services import PATIENCE, eventually
from tests.stewardship.examples import RULES

PAIRS, STEWARDS = 96, 8


@pytest.mark.services
def test_eight_stewards_and_a_run_that_publishes_midway_lose_and_double_no_decision(site):
    lines = (
        f"{n}{s},Firm {n},{n} Mill Lane,Town {n},0190449{n:03d}{at}\n"
        for n in range(PAIRS)
        for at, s in enumerate("ab")
    )
    roles = {f"steward{n}": "steward" for n in range(STEWARDS)}
    callers = loaded_campaign(site, "id,name,street,city,phone\n" + "".join(lines), RULES, **roles)
    admin, acknowledged, published = callers.pop("admin"), [], Event()
    admin.run()

    def work_the_queue(name):
        while task := callers[name]("/tasks/next", {})[1]:
            # Answers keep coming while the run goes, and the last quarter waits for its results.
            if len(acknowledged) > PAIRS * 3 // 4:
                assert published.wait(PATIENCE)
            key = task["left"]["key"]
            sent = {"verdict": "match" if int(key[:-1]) % 2 else "distinct", "seen": task["seen"]}
            first, again = (callers[name](f"/tasks/{task['id']}/answer", sent) for _ in range(2))
            assert first == again
            assert first[0] == 200
            acknowledged.append((key, name, sent["verdict"]))

    with ThreadPoolExecutor(STEWARDS) as threads:
        working = [threads.submit(work_the_queue, name) for name in callers]
        eventually(lambda: len(acknowledged) >= PAIRS // 8)
        admin.run()
        assert admin.get()["run"] == 2
        published.set()
        for steward in working:
            steward.result()

    decisions = admin.get("/decisions?limit=1000")["items"]
    assert Counter((one["left"]["key"], one["steward"], one["verdict"]) for one in decisions) == Counter(acknowledged)
    assert len({key for key, _, _ in acknowledged}) == len(decisions) == PAIRS
    assert admin.groups() == sorted(f"{n}a+{n}b" for n in range(1, PAIRS, 2))
    assert admin.get("/tasks")["items"] == []
    assert "Traceback" not in site.log
