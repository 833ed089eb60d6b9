"""The routes of the pages of labels."""

from django.urls import path

from stewardship.labels import views

urlpatterns = [
    path("labels/", views.labels, name="labels"),
    path("labels/<int:left>-<int:right>/", views.label, name="label"),
    path("labels/<int:left>-<int:right>/correct/", views.correct, name="correct-label"),
]
