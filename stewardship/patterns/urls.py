from django.urls import path

from stewardship.patterns import views

urlpatterns = [
    path("patterns/", views.patterns, name="patterns"),
    path("patterns/regroup/", views.regroup, name="regroup-patterns"),
    path("patterns/<int:pattern_id>/", views.pattern, name="pattern"),
    path("patterns/<int:pattern_id>/draw/", views.draw, name="draw-pattern"),
    path("patterns/<int:pattern_id>/split/", views.split, name="split-pattern"),
    path("patterns/<int:pattern_id>/settle/", views.settle, name="settle-pattern"),
    path("settlements/<int:settlement_id>/keep/", views.keep, name="keep-settlement"),
    path("settlements/<int:settlement_id>/audit/", views.audit, name="audit-settlement"),
]
