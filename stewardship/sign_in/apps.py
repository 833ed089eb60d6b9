from importlib import import_module

from django.apps import AppConfig


class SignInConfig(AppConfig):
    name = "stewardship.sign_in"

    def ready(self) -> None:
        for with_receivers in ("sessions", "factors"):
            import_module(f"{self.name}.{with_receivers}")
