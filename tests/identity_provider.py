"""A real OpenID Connect provider, django-allauth's, in a process of its own on loopback.

Whoever types a name on its page is signed in as that subject, with the claims that the test has given it.
"""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.services import eventually, free_port, listens
from tests.shared import ROOT

CLIENT_ID, CLIENT_SECRET = "stewardship", "the secret of the client"
PAGE = '<form method="post"><label>Subject <input name="subject"></label><button>Let me in</button></form>'
urlpatterns = []


class IdentityProvider:
    def __init__(self, folder, port):
        self._folder, self.url = folder, f"http://127.0.0.1:{port}"
        self.environment = {
            "STEWARDSHIP_OIDC_ISSUER": self.url,
            "STEWARDSHIP_OIDC_CLIENT_ID": CLIENT_ID,
            "STEWARDSHIP_OIDC_CLIENT_SECRET": CLIENT_SECRET,
            "STEWARDSHIP_OIDC_NAME": "Example ID",
            "STEWARDSHIP_OIDC_ADMIN_GROUPS": "it",
            "STEWARDSHIP_OIDC_USER_GROUPS": "staff",
        }

    def describe(self, subject, *, only_in=None, **claims):
        """`only_in` has further claims for just "id_token" or "userinfo"."""
        (self._folder / f"{subject}.json").write_text(json.dumps([claims, only_in or {}]))


@contextmanager
def identity_provider(folder, site):
    """One that knows the installation at this address as its client."""
    port = free_port()
    command = [sys.executable, "-m", __name__, str(folder), str(port), site]
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    with subprocess.Popen(command, cwd=ROOT, env=environment) as process:
        try:
            eventually(lambda: listens(port) or process.poll() is not None)
            assert process.poll() is None
            yield IdentityProvider(folder, port)
        finally:
            process.kill()


def _configure(folder):
    import django
    from cryptography.hazmat.primitives import serialization as pem
    from cryptography.hazmat.primitives.asymmetric import rsa
    from django.conf import settings

    key = rsa.generate_private_key(65537, 2048)
    settings.configure(
        SECRET_KEY="only for this provider",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "provider.sqlite3"}},
        INSTALLED_APPS=[
            *("django.contrib.auth", "django.contrib.contenttypes"),
            *("allauth", "allauth.account", "allauth.idp.oidc"),
        ],
        MIGRATION_MODULES=dict.fromkeys(["auth", "contenttypes", "account", "allauth_idp_oidc"]),
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "allauth.account.middleware.AccountMiddleware",
        ],
        TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
        SESSION_ENGINE="django.contrib.sessions.backends.signed_cookies",
        SESSION_COOKIE_NAME="provider",
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        LOGIN_URL="/login/",
        USE_I18N=False,
        IDP_OIDC_ADAPTER=f"{__name__}.Adapter",
        IDP_OIDC_RATE_LIMITS=False,
        IDP_OIDC_PRIVATE_KEY=key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption()).decode(),
    )
    django.setup()


def _serve(folder, port, site):
    _configure(folder)
    import waitress
    from allauth.idp.oidc.adapter import DefaultOIDCAdapter
    from allauth.idp.oidc.models import Client
    from django.contrib.auth import login
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.core.wsgi import get_wsgi_application
    from django.http import HttpResponse, HttpResponseRedirect
    from django.urls import include, path

    class Adapter(DefaultOIDCAdapter):
        def get_user_sub(self, client, user):
            return user.username

        def get_claims(self, purpose, user, *_, **__):
            claims, only_in = json.loads((folder / f"{user.username}.json").read_text())
            return {"sub": user.username} | claims | only_in.get(purpose, {})

    def ask(request):
        if request.method == "GET":
            return HttpResponse(PAGE)
        login(request, User.objects.get_or_create(username=request.POST["subject"])[0])
        return HttpResponseRedirect(request.GET["next"])

    sys.modules[__name__].Adapter = Adapter
    urlpatterns.extend([path("login/", ask), path("", include("allauth.idp.urls"))])
    call_command("migrate", run_syncdb=True, verbosity=0, skip_checks=True)
    client = Client(id=CLIENT_ID, skip_consent=True, scopes="openid\nprofile\nemail")
    client.set_redirect_uris([f"{site}/sign-in/provider/callback/"])
    client.set_secret(CLIENT_SECRET)
    client.save()
    waitress.serve(get_wsgi_application(), host="127.0.0.1", port=port)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
