"""Check that the pinned dependencies install from wheels on every supported platform: `make check-wheels`.

uv resolves them, and all that they depend on, as each platform would. It needs the package index, and installs nothing.
"""

import subprocess
import sys
from itertools import product
from pathlib import Path

PLATFORMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
]
PYTHONS = ["3.11", "3.14"]
"""The oldest and the newest that docs/deployment.md names."""


def fault(pins: str, platform: str, python: str) -> str | None:
    """uv's reason, if the pins cannot be installed there from wheels."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--quiet", "--only-binary", ":all:"]
    command += ["--python", sys.executable, "--python-platform", platform, "--python-version", python]
    done = subprocess.run(command, input=pins, capture_output=True, text=True)
    return done.stderr.strip() if done.returncode else None


def main(path: str = "requirements.txt") -> int:
    pins, failed = Path(path).read_text(), False
    for platform, python in product(PLATFORMS, PYTHONS):
        reason = fault(pins, platform, python)
        print(f"{platform}, Python {python}: {reason or 'ok'}", flush=True)
        failed |= reason is not None
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
