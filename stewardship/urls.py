from django.urls import include, path

from stewardship.audit import urls as audit
from stewardship.campaigns.views import overview
from stewardship.databases import urls as databases
from stewardship.operations.metrics import metrics
from stewardship.web.middleware import last_resort
from stewardship.web.views import health

_CAMPAIGN = "campaigns/<int:campaign_id>/"
_OF_A_CAMPAIGN = (
    "audit",
    "campaigns",
    "sources",
    "runs",
    "labels",
    "entities",
    "relations",
    "review",
    "checks",
    "patterns",
    "quality",
    "report",
    "label_io",
    "databases",
    "schedules",
    "retention",
)

handler500 = last_resort
urlpatterns = [
    path("", overview.campaigns, name="campaigns"),
    path("healthz", health, name="health"),
    path("metrics", metrics, name="metrics"),
    path("", include("stewardship.accounts.urls")),
    path("", include("stewardship.sign_in.urls")),
    path("", include("stewardship.notices.urls")),
    *audit.site_patterns,
    *databases.site_patterns,
    path("campaigns/new/", overview.create_campaign, name="create-campaign"),
    *(path(_CAMPAIGN, include(f"stewardship.{app}.urls")) for app in _OF_A_CAMPAIGN),
    path(f"{_CAMPAIGN}rules/", include("stewardship.rules.urls")),
    path("api/", include("stewardship.api.urls")),
    path("joins/", include("stewardship.joins.urls")),
]
