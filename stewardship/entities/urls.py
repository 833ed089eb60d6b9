"""The routes of the pages and exports of entities."""

from django.urls import path

from stewardship.entities import views

urlpatterns = [
    path("entities/", views.entities, name="entities"),
    path("entities/<slug:entity_id>/", views.entity, name="entity"),
    path("entities/<slug:entity_id>/split/", views.split, name="split"),
    path("entities/<slug:entity_id>/merge/", views.merge, name="merge"),
    path("entities/<slug:entity_id>/values/", views.override, name="override"),
    path("exports/crosswalk", views.export_crosswalk, name="export-crosswalk"),
    path("exports/golden", views.export_golden, name="export-golden"),
]
