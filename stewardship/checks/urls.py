"""The routes of the pages under Checks."""

from django.urls import path

from stewardship.checks.views import changes, columns, violations

urlpatterns = [
    path("checks/", violations.violations, name="checks"),
    path("checks/values/<int:violation_id>/", violations.like_values, name="like-values"),
    path("checks/changes/", changes.changes, name="held-changes"),
    path("checks/columns/", columns.columns, name="checked-columns"),
    path("checks/column/", columns.column, name="checked-column"),
]
