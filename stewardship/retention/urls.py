"""The routes that erase a record and that archive or delete a campaign."""

from django.urls import path

from stewardship.retention import views

urlpatterns = [
    path("removal/", views.removal, name="removal"),
    path("archive/", views.archive, name="archive"),
    path("records/<int:record_id>/erase/", views.erase, name="erase"),
]
