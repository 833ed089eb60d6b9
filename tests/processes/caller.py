"""The API of a running installation."""

import json
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from tests.processes.server import PASSWORD
from tests.services import PATIENCE, eventually

_SET_UP = """
import json
from django.contrib.auth.hashers import make_password
from django.core.files.uploadedfile import SimpleUploadedFile
from matching import parse_rules
from stewardship.accounts.models import User
from stewardship.accounts.tokens import issue_token
from stewardship.campaigns.changes import add_version, create_campaign
from stewardship.sources.loads import start_load
admin, password = User.objects.get(username="admin"), make_password({password!r})
campaign = create_campaign("Suppliers", admin)
for name, role in {roles!r}.items():
    campaign.members.create(user=User.objects.get_or_create({{"password": password}}, username=name)[0], role=role)
add_version(campaign, parse_rules({rules!r}).with_key("id"), admin)
start_load(campaign, SimpleUploadedFile("erp.csv", {content!r}.encode()), admin, "erp", key="id")
people = User.objects.filter(username__in=["admin", *{roles!r}])
print(json.dumps([campaign.pk, {{user.username: issue_token(user, "tests") for user in people}}]))
"""


class Caller:
    def __init__(self, installation, token, campaign=1):
        self._base, self.token = f"{installation.url}/api/campaigns/{campaign}", token
        self.pages = f"/campaigns/{campaign}/"

    def __call__(self, path="", sent=None):
        """Gives the status and the JSON. It posts if something is `sent`."""
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        data = None if sent is None else json.dumps(sent).encode()
        try:
            with urlopen(Request(self._base + path, data, headers), timeout=PATIENCE) as response:
                return response.status, json.loads(response.read() or "null")
        except HTTPError as error:
            assert error.code < 500, path
            return error.code, json.load(error)

    def get(self, path=""):
        status, found = self(path)
        assert status == 200, found
        return found

    def ended(self, run):
        """Wait for a run to end, and give it."""
        return eventually(lambda: (now := self.get(f"/runs/{run['number']}"))["state"] in ("done", "failed") and now)

    def run(self):
        run = self.ended(self("/runs?full=true", {})[1])
        assert run["published_at"], run["error"]

    def groups(self):
        """Once every decision is applied: those of several records, each as its keys joined by +."""
        eventually(lambda: self.get()["unapplied_decisions"] == 0)
        members = (one["members"] for one in self.get("/entities?limit=1000")["items"])
        return sorted("+".join(sorted(member["key"] for member in some)) for some in members if len(some) > 1)


def loaded_campaign(installation, content, rules, **roles):
    """A caller for the admin and for each person, by name."""
    script = _SET_UP.format(password=PASSWORD, roles=roles, rules=rules, content=content)
    campaign, tokens = json.loads(installation.run("shell", "--verbosity", "0", "--command", script))
    return {name: Caller(installation, token, campaign) for name, token in tokens.items()}
