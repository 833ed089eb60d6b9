"""Have every new connection to the database prepared."""

from django.apps import AppConfig
from django.db.backends.signals import connection_created

from stewardship.storage.sessions import prepare_session


class StorageConfig(AppConfig):
    name = "stewardship.storage"

    def ready(self) -> None:
        connection_created.connect(prepare_session)
