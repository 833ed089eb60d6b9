"""Time `match` beside Splink on generated suppliers. Whole processes take turns, so that both meet the same machine.

    python -m benchmarks.beside_splink --splink-python PYTHON [--rounds 3] [--rows 640000] [--jobs rules wide proposed]

PYTHON is that of an environment with splink==5.0.0. The generator, the scorer and Splink's job are in ../shared.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

ROOT = Path(__file__).resolve().parent.parent
SHARED, RULES = ROOT.parent / "shared", ROOT / "benchmarks" / "rules"
JOBS = {
    "rules": (["--rules", RULES / "suppliers.yaml"], []),
    "wide": (["--rules", RULES / "suppliers-wide.yaml"], ["--wide"]),
    "proposed": (["--id-column", "id"], []),
}
"""For each job, our arguments and Splink's."""


def suppliers(folder: Path, rows: int, delta: int = 0) -> Path:
    """The folder of generated suppliers. It is kept between calls, since generating takes longer than matching."""
    made = folder / f"suppliers-{rows}-{delta}"
    if not (made / "truth.csv").exists():
        generator = [sys.executable, SHARED / "tools" / "make_suppliers.py", made]
        subprocess.run([*generator, "--rows", str(rows), "--delta", str(delta)], check=True)
    return made


def timed(command: list[str | Path]) -> tuple[float, float]:
    """Run a command, and return its seconds and its peak memory in GB."""
    started = perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def compare(job: str, data: Path, out: Path, splink_python: str | None, rounds: int) -> None:
    records, (ours, theirs) = data / "records.csv", JOBS[job]
    commands = {out / "crosswalk.csv": [sys.executable, ROOT / "manage.py", "match", records, "--out", out, *ours]}
    if splink_python:
        peer = SHARED / "peers" / "splink_suppliers.py"
        commands[out / "splink.csv"] = [splink_python, peer, records, out / "splink.csv", *theirs]
    turns = [list(map(timed, commands.values())) for _ in range(rounds)]
    for name, crosswalk, runs in zip(("match", "Splink"), commands, zip(*turns, strict=True), strict=False):
        scorer = [sys.executable, SHARED / "tools" / "score.py", data / "truth.csv", crosswalk]
        seconds, memory = map(statistics.median, zip(*runs, strict=True))
        f1, each = json.loads(subprocess.check_output(scorer))["f1"], ", ".join(f"{one:.1f}" for one, _ in runs)
        print(f"{job:9}{name:8}{seconds:7.1f} s ({each}){memory:7.2f} GB   F1 {f1:.4f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--splink-python", help="without it, only `match` is timed")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--rows", type=int, default=640_000)
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--data", type=Path, default=Path(tempfile.gettempdir()), help="where the input is kept")
    options = parser.parse_args()
    for name in options.jobs:
        with tempfile.TemporaryDirectory() as scratch:
            compare(name, suppliers(options.data, options.rows), Path(scratch), options.splink_python, options.rounds)
