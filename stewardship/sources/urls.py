"""The addresses of the pages for sources and loads."""

from django.urls import path

from stewardship.sources.views import preview, sources, titles

urlpatterns = [
    path("sources/", sources.sources, name="sources"),
    path("sources/titles/", titles.titles, name="column-titles"),
    path("sources/<int:source_id>/remove/", sources.remove_source, name="remove-source"),
    path("loads/<int:load_id>/", preview.preview, name="preview"),
    path("loads/<int:load_id>/discard/", sources.discard_upload, name="discard-upload"),
    path("loads/<int:load_id>/cancel/", sources.cancel_load, name="cancel-load"),
]
