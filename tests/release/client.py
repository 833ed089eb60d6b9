"""A running installation, reached as its users reach it: over HTTP, with a token or a session."""

import csv
import io
import json
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, Request, build_opener

from tests.services import eventually

PAGES, API = "/campaigns/1", "/api/campaigns/1"
PASSWORD = "the password of a made-up admin"
_BOUNDARY = "between-the-parts"


def rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def record(name):
    """`erp 10001` as the API names it."""
    return dict(zip(("source", "key"), name.split(), strict=True))


class Client:
    def __init__(self, url, token=""):
        self._url, self.token, self._cookies = url, token, CookieJar()
        self._opener = build_opener(HTTPCookieProcessor(self._cookies))
        self.address = None
        """Where the last request ended, after any redirects."""

    def get(self, path):
        return self._send(path)

    def submit(self, path, **fields):
        """Post a form. A file is given as its name and its text."""
        parts = []
        for name, value in fields.items():
            file_name, text = (f'; filename="{value[0]}"', value[1]) if isinstance(value, tuple) else ("", value)
            parts.append(f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="{name}"{file_name}\r\n\r\n{text}\r\n')
        return self._send(path, f"{''.join(parts)}--{_BOUNDARY}--\r\n", f"multipart/form-data; boundary={_BOUNDARY}")

    def sign_in(self):
        self.get("/sign-in/")
        self.submit("/sign-in/", username="admin", password=PASSWORD)
        assert self.address == "/"

    def api(self, path="", sent=None, *, under=API):
        """The JSON of a route of the campaign. It posts if something is `sent`."""
        body = None if sent is None else json.dumps(sent)
        return json.loads(self._send(under + path, body, "application/json"))

    def load(self, source, text, **options):
        """Gives the load's counts."""
        load = json.loads(self.submit(f"{API}/loads", file=(f"{source}.csv", text), source=source, **options))
        return self.finished(f"/loads/{load['id']}")["counts"]

    def run(self, *, full=False):
        run = self.finished(f"/runs/{self.api(f'/runs?full={full}', {})['number']}")
        self.settle()
        return run

    def finished(self, path):
        job = eventually(lambda: (now := self.api(path))["state"] in ("done", "failed", "cancelled") and now)
        assert job["state"] == "done", job["error"]
        return job

    def decide(self, left, right, verdict):
        self.api("/decisions", {"pairs": [{"left": record(left), "right": record(right), "verdict": verdict}]})
        self.settle()

    def settle(self):
        eventually(lambda: self.api()["unapplied_decisions"] == 0)

    def entity_ids(self):
        """By the name of the record."""
        crosswalk = rows(self.get(f"{API}/exports/crosswalk.csv"))
        return {f"{row['source']} {row['source_key']}": row["entity_id"] for row in crosswalk}

    def _send(self, path, body=None, content_type="text/plain"):
        csrf = next((cookie.value for cookie in self._cookies if cookie.name == "csrftoken"), "")
        headers = {"Authorization": f"Bearer {self.token}", "X-CSRFToken": csrf, "Content-Type": content_type}
        request = Request(self._url + path, body and body.encode(), headers)
        try:
            with self._opener.open(request, timeout=120) as response:
                self.address = response.url.removeprefix(self._url)
                return response.read().decode()
        except HTTPError as error:
            raise AssertionError(f"{path} answered {error.code}: {error.read().decode()[:2000]}") from None
