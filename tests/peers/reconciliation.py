"""The reconciliation service as a client of others understands it. `make test-peers` installs that and runs this."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from stewardship.accounts.tokens import issue_token
from tests.stewardship.api.test_reconciliation import FIRMS, RULES
from tests.stewardship.conftest import scene, storage  # noqa: F401


@pytest.mark.django_db(transaction=True)
def test_reconciler_finds_the_entities(scene, live_server):  # noqa: F811
    ids, token = scene.matched(FIRMS, RULES).ids(), issue_token(scene.steward.user, "peer")
    url = f"{live_server.url}/api/campaigns/{scene.campaign.pk}/reconcile?token={token}"
    printed = subprocess.check_output([os.environ["PEERS_PYTHON"], Path(__file__).with_name("with_reconciler.py"), url])
    assert json.loads(printed) == [
        ["NORCROSS HOLDINGS", ids["1"], True, "entity"],
        ["Oakes Timbr", ids["5"], False, "entity"],
        ["Qzx", None, False, None],
    ]
