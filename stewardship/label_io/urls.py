"""The routes that import and export labels."""

from django.urls import path

from stewardship.label_io import views

urlpatterns = [
    path("labels/exchange/", views.exchange, name="exchange"),
    path("labels/import/", views.import_labels, name="import-labels"),
    path("labels/import/<int:import_id>/", views.show_import, name="import"),
    path("labels/import/<int:import_id>/confirm/", views.confirm_import, name="confirm-import"),
    path("labels/import/<int:import_id>/discard/", views.discard_import, name="discard-import"),
    path("exports/labels", views.export, name="export-labels"),
    path("exports/sample", views.export_sample, name="export-sample"),
]
