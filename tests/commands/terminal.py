"""Run the file commands as a user does, in a folder that holds the examples of the docs."""

import csv
import io
import os
import shlex
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout

from django.core.management import load_command_class

from tests.matching.documents import blocks
from tests.shared import ROOT


def write_examples(folder):
    for name, page, language in (
        ("suppliers.csv", "rules.md", "csv"),
        ("suppliers.yaml", "rules.md", "yaml"),
        ("labels.csv", "command-line.md", "csv"),
    ):
        (folder / name).write_text(blocks(page, language)[0], encoding="utf-8")


def documented(command):
    lines = "".join(blocks("command-line.md", "sh")).splitlines()
    return [line.removeprefix("python manage.py ") for line in lines if line.split()[2] == command]


def start(folder, line, stderr=subprocess.PIPE):
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    environment |= {"STEWARDSHIP_HOME": str(folder / "home"), "TERM": "xterm"}
    command = [sys.executable, ROOT / "manage.py", *shlex.split(line)]
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, stderr=stderr, text=True)


def manage(folder, line):
    """The exit status, the output and the errors. The command runs in this process, which spares a second."""
    arguments, status = shlex.split(line), 0
    with chdir(folder), redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
        try:
            load_command_class("stewardship.commands", arguments[0]).run_from_argv(["manage.py", *arguments])
        except SystemExit as ended:
            status = ended.code
    return status, output.getvalue(), errors.getvalue()


def launch(folder, line):
    """As `manage`, in a process of its own: for what depends on the environment or on how the program starts."""
    with start(folder, line) as process:
        output, errors = process.communicate()
    return process.returncode, output, errors


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))
