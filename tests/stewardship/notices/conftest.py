import pytest

from tests.receivers import mail_server, receiving


@pytest.fixture
def clock(monkeypatch):
    from tests.stewardship.schedules.nights import Clock

    return Clock(monkeypatch)


@pytest.fixture
def receiver():
    with receiving() as receiver:
        yield receiver


@pytest.fixture
def inbox(scene, settings):
    """A real mail server. Each of the scene's people has an address."""
    from django.db.models import Value
    from django.db.models.functions import Concat

    from stewardship.accounts.models import User

    User.objects.update(email=Concat("username", Value("@example.com")))
    with mail_server() as inbox:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", inbox.port
        settings.DEFAULT_FROM_EMAIL = "Stewardship <stewardship@example.com>"
        yield inbox


@pytest.fixture
def admin(scene):
    from tests.stewardship.api.caller import Caller
    from tests.stewardship.scene import signed_in

    browser = signed_in("root", is_superuser=True, email="root@example.com")
    caller = Caller(browser.user, scene.campaign)
    caller.browser = browser
    return caller
