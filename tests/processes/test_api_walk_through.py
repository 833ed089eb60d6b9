import csv
import json
import re
import shutil
import subprocess

from tests.services import PATIENCE, lacking
from tests.shared import ROOT


def test_the_manuals_walk_through_loads_runs_decides_and_exports(site, tmp_path):
    if not all(map(shutil.which, ["bash", "curl", "jq"])):
        lacking("bash, curl and jq are not all on the PATH")
    token = site.run("token", "admin").strip()
    script = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL))
    environment = site.environment | {"TOKEN": token, "URL": site.url, "no_proxy": "127.0.0.1"}
    subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script], cwd=tmp_path, env=environment, check=True, timeout=PATIENCE
    )

    def rows(name):
        return list(csv.DictReader((tmp_path / name).read_text().splitlines()))

    assert [row["group_size"] for row in rows("golden.csv")] == ["2", "2"]
    assert [(row["unique_id_l"], row["unique_id_r"]) for row in rows("labels.csv")] == [("3", "4")]
    assert json.loads((tmp_path / "candidates.json").read_text())["items"][0]["key"] == "3"
