import pytest
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from stewardship.commands.database import migrate


@pytest.mark.services
def test_a_database_that_a_newer_version_has_upgraded_is_refused(db):
    MigrationRecorder(connection).record_applied("runs", "9999_later")
    with pytest.raises(CommandError, match=r"A newer version .*runs\.9999_later"):
        migrate()
