"""The route of the export of relations."""

from django.urls import path

from stewardship.relations import views

urlpatterns = [path("exports/relations", views.export_relations, name="export-relations")]
