"""The program installed outside the checkout. `make test-wheel` and `make test-all` run this, as it downloads."""

import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from stewardship.commands.demo import made_up_suppliers
from tests.processes.server import Installation
from tests.shared import ROOT


@pytest.fixture(params=["wheel-pinned", "wheel", "git"])
def installed(request, tmp_path):
    """The first borrows the tests' own dependencies. The others get the newest that the package allows."""
    folder = tmp_path / "environment"
    venv.create(folder, symlinks=True)

    def pip(*arguments):
        subprocess.run([sys.executable, "-m", "pip", "--quiet", *arguments], check=True)

    if request.param == "wheel-pinned":
        own = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
        (own / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    package = f"git+{ROOT.as_uri()}"
    if request.param != "git":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    pip("--python", folder / "bin/python", "install", package)
    installation = Installation(tmp_path, {})
    installation.command = [folder / "bin/stewardship"]
    yield installation
    installation.stop()


def test_serve_and_match_work(installed, tmp_path):
    installed.serve("--demo")
    assert "not matched" not in installed.log
    assets = re.findall(r'"(/static/[^"]+)"', installed.fetch("/"))
    assert "/static/css/base.css" in assets
    assert all(map(installed.fetch, assets))

    suppliers = made_up_suppliers(200).drop("entity", "id")
    suppliers.write_csv(tmp_path / "suppliers.csv")
    assert f"Records: {suppliers.height}." in installed.run("match", "suppliers.csv", "--out", "out")
    assert (tmp_path / "out" / "golden.csv").exists()
