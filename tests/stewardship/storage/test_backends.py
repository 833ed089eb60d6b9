import os
import subprocess
import sys

WITHOUT_THE_EXTRA = """
import sys
sys.modules.update(dict.fromkeys(["boto3", "botocore", "s3transfer", "storages"]))
import django
django.setup()
from django.core.management import get_commands, load_command_class
import stewardship.urls
for name, app in get_commands().items():
    if app == "stewardship.commands":
        load_command_class(app, name)
"""


def test_the_pages_and_commands_load_without_the_s3_extra(tmp_path, pytestconfig):
    environment = os.environ | {"STEWARDSHIP_HOME": str(tmp_path), "DJANGO_SETTINGS_MODULE": "stewardship.settings"}
    command = [sys.executable, "-c", WITHOUT_THE_EXTRA]
    ended = subprocess.run(command, env=environment, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
