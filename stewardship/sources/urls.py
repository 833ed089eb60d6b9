from django.urls import path

from stewardship.sources import preview_views, views

urlpatterns = [
    path("sources/", views.sources, name="sources"),
    path("sources/<int:source_id>/remove/", views.remove_source, name="remove-source"),
    path("loads/<int:load_id>/", preview_views.preview, name="preview"),
    path("loads/<int:load_id>/discard/", views.discard_upload, name="discard-upload"),
    path("loads/<int:load_id>/cancel/", views.cancel_load, name="cancel-load"),
]
