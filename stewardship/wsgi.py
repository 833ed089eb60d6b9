"""The WSGI application, for a server other than the one that `serve` starts."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "stewardship.settings")
application = get_wsgi_application()
