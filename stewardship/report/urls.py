"""The route of the report's file."""

from django.urls import path

from stewardship.report import views

urlpatterns = [path("exports/report", views.export_report, name="export-report")]
