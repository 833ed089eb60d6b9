"""Where the program's own files and its data are."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

PACKAGE = Path(__file__).resolve().parent
INSTALLED = (PACKAGE / "templates").is_dir()
ASSETS = PACKAGE if INSTALLED else PACKAGE.parent
"""Holds templates/ and static/, which a wheel carries inside the package."""


def data_folder() -> Path:
    default = Path.home() / ".stewardship" if INSTALLED else PACKAGE.parent / ".data"
    folder = Path(os.environ.get("STEWARDSHIP_HOME") or default).expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """The installation's secret key, which is generated on the first start.

    A finished file is linked into place, so that two simultaneous first starts get the same key.
    """
    path = folder / "secret-key"
    if not path.exists():
        with NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()
