"""Make the folder 3f2c7c7 again, by using that release as its users do.

    git worktree add ../release 3f2c7c7
    python -m tests.release.make ../release

It needs that release's requirements, and PostgreSQL with its pg_dump. All data is made up. Run it only to store more
kinds of thing: a failing test calls for a migration, never for new files.
"""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from tests.processes.server import Installation
from tests.release.client import API, PAGES, PASSWORD, Client, record
from tests.release.inputs import CHANGES, CRM, ERP, INPUT, LABELS, RULES, STORED
from tests.services import Postgres, eventually


def main(checkout):
    command = [sys.executable, str(checkout / "manage.py")]
    shutil.rmtree(STORED, ignore_errors=True)
    make_rule_file(command, STORED / "match")
    make_installation(command, STORED / "sqlite", {})
    with Postgres() as server:
        make_installation(command, STORED / "postgresql", {"DATABASE_URL": server.url})


def make_rule_file(command, target):
    """Fitted with labels and then applied without them, so that only the stored model can give these scores."""
    target.mkdir(parents=True)
    with TemporaryDirectory() as folder:
        unfitted, fitted, applied = (Path(folder, name) for name in ("unfitted.yaml", "fitted", "applied"))
        unfitted.write_text(RULES.replace("sources: [", "sources: [{name: erp, key: id}, "))
        match = [*command, "match", "erp.csv", "crm.csv", "--rules"]
        subprocess.run([*match, unfitted, "--labels", "labels.csv", "--out", fitted], cwd=INPUT, check=True)
        subprocess.run([*match, fitted / "rules.yaml", "--out", applied], cwd=INPUT, check=True)
        for path in (fitted / "rules.yaml", applied / "crosswalk.csv", applied / "golden.csv", applied / "pairs.csv"):
            shutil.copy(path, target)


def make_installation(command, target, environment):
    (target / "exports").mkdir(parents=True)
    with TemporaryDirectory() as folder:
        installation, home = Installation(Path(folder), environment), Path(folder, "home")
        installation.command = command
        installation.environment["DJANGO_SUPERUSER_PASSWORD"] = PASSWORD
        try:
            installation.serve("--no-workers")
            installation.start("worker")
            use(Client(installation.url), target)
        finally:
            installation.stop()
            print(installation.log)
        url = environment.get("DATABASE_URL")
        dump = postgres_dump(url) if url else sqlite_dump(home / "stewardship.sqlite3")
        (target / "database.sql").write_bytes(dump.encode())
        with ZipFile(target / "files.zip", "w", ZIP_DEFLATED) as archive:
            for path in sorted(filter(Path.is_file, (home / "files").rglob("*"))):
                archive.write(path, path.relative_to(home))


def use(client, target):
    client.sign_in()
    client.token = re.search(r"stw_[\w-]+", client.submit("/account/", name="nightly load"))[0]
    client.api("/campaigns", {"name": "Suppliers"}, under="/api")
    client.submit(f"{PAGES}/people/", username="steward", password=PASSWORD, role="steward")
    load_and_fit(client)
    first_ids = client.entity_ids()
    task = answer(client)
    correct(client)
    audit(client)
    erase(client)
    what_if = try_a_draft(client)
    join(client)
    client.submit(f"{PAGES}/sources/", tables=("leads.csv", "id,name\n1,Ravock Pumps Ltd\n"))
    upload = client.address

    merged_away = min({first_ids["erp 10042"], first_ids["erp 10043"]} - set(client.entity_ids().values()))
    routes = ["/decisions", "/labels", "/loads", "/rule-sets", f"/tasks/{task}", f"/entities/{merged_away}"]
    routes += [f"/rule-sets/{one['number']}" for one in client.api("/rule-sets")["items"]]
    answers = {route: client.api(route) for route in routes}
    answers["/quality"] = {"sample": client.api("/quality")["sample"]}
    run = client.api()["run"]
    exports = {
        "golden.csv": f"{API}/exports/golden.csv",
        "crosswalk.csv": f"{API}/exports/crosswalk.csv",
        "labels.csv": f"{API}/exports/labels",
        "output.csv": f"{PAGES}/runs/{run}/outputs/unique_rows?exact",
        "join.csv": "/joins/1/results/unique?exact",
        "log.csv": f"{PAGES}/exports/log?exact",
    }
    for name, path in exports.items():
        (target / "exports" / name).write_bytes(client.get(path).encode())
    facts = {"token": client.token, "run": run, "what_if": what_if, "task": task, "upload": upload}
    (target / "facts.json").write_text(json.dumps(facts | {"exports": exports, "api": answers}, indent=1) + "\n")
    client.submit("/sign-out/")


def load_and_fit(client):
    """Each source is loaded twice, and the model is fitted once without labels and once with imported ones."""
    client.load("erp", ERP.replace("Ashgate Software plc", "Ashgate Softwear"), key="id")
    client.load("crm", CRM.replace("147 Calfield Drive", "147 Calfield Dr"), key="")
    client.api("/rule-sets", {"yaml": RULES})
    client.run()
    client.load("erp", ERP)
    client.load("crm", CRM)
    client.load("erp", CHANGES, delta=True)
    client.run()
    page, file = f"{PAGES}/labels/import/", ("labels.csv", LABELS)
    client.submit(page, file=file, token=form_token(client.submit(page, file=file)))
    client.settle()
    client.api("/rule-sets", {"yaml": RULES, "note": "To be fitted with the labels"})
    client.run()


def answer(client):
    """Gives the task that stays open."""

    def ask(left, right, **handling):
        return client.api("/tasks", {"pairs": [{"left": record(left), "right": record(right)}], **handling})["tasks"][0]

    for left, right, verdict in [
        ("erp 10042", "erp 10043", "match"),
        ("erp 10043", "erp 10044", "match"),
        ("erp 10023", "crm 22", "distinct"),
        ("erp 10012", "crm 28", "unsure"),
    ]:
        client.api(f"/tasks/{ask(left, right)['id']}/answer", {"verdict": verdict})
        client.settle()
    client.decide("erp 10022", "crm 16", "match")
    client.decide("erp 10045", "erp 10031", "distinct")
    task = ask("erp 10006", "crm 14", assignee="steward", priority="high")["id"]
    client.api(f"/tasks/{task}/comments", {"text": "Purchasing will know whether these share an owner."})
    return task


def correct(client):
    ids = client.entity_ids()
    client.api(f"/entities/{ids['erp 10010']}/override", {"values": {"name": {"typed": "Selham Security Group plc"}}})
    client.settle()
    entity = f"/entities/{ids['crm 24']}"
    (version,) = (one["version"] for one in client.api(entity)["members"] if one["source"] == "crm")
    client.api(f"{entity}/override", {"values": {"email": {"version": version}}})
    client.settle()


def audit(client):
    """Some of the draws are answered, as the entities stand."""
    client.api("/samples", {"size": 40, "seed": 1})
    eventually(lambda: client.api("/quality")["sample"]["state"] == "done")
    ids = client.entity_ids()
    for _ in range(5):
        task = client.api("/tasks/next?queue=audit", {})
        left, right = (ids["{source} {key}".format_map(task[side])] for side in ("left", "right"))
        client.api(f"/tasks/{task['id']}/answer", {"verdict": "match" if left == right else "distinct"})
    client.settle()


def erase(client):
    """One record that is known by its key and has a label, and one that is known by its content."""
    for source, key in ((1, "10045"), (2, "32")):
        client.submit(f"{PAGES}/removal/", source=source, key=key)
        client.submit(client.address)
        client.finished(f"/loads/{client.api('/loads')['items'][-1]['id']}")
    client.settle()


def try_a_draft(client):
    """Gives the number of the what-if, which stays open."""
    editor = f"{PAGES}/rules/yaml/"
    draft = client.get(f"{PAGES}/rules/rules.yaml").replace("merge: 0.9", "merge: 0.97")
    client.submit(editor, yaml=draft, token=form_token(client.get(editor)))
    client.submit(f"{PAGES}/what-if/")
    return client.finished(client.address.removeprefix(PAGES).rstrip("/"))["number"]


def join(client):
    client.submit("/joins/", left=("erp.csv", ERP), right=("changes.csv", CHANGES))
    options = {"method": "levenshtein", "threshold": 2, "score_column": "score"}
    client.submit(client.address, fuzzy_left="name", fuzzy_right="name", **options)
    eventually(lambda: "results/unique" in client.get("/joins/1/"))


def form_token(page):
    return re.search(r'name="token" value="([^"]*)"', page)[1]


def sqlite_dump(path):
    with closing(sqlite3.connect(path)) as database:
        return "".join(f"{statement}\n" for statement in database.iterdump())


def postgres_dump(url):
    """Plain statements, without the comments, settings and psql commands that differ between versions of pg_dump."""
    options = ["--no-owner", "--no-privileges", "--rows-per-insert=1000"]
    dump = subprocess.check_output(["pg_dump", *options, url]).decode()
    statements = dump[dump.index("CREATE ") : dump.index("--\n-- PostgreSQL database dump complete")]
    return re.sub(r"\n+--\n-- .*\n--\n+", "\n", statements)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
