from django.urls import path

from stewardship.audit import views

urlpatterns = [
    path("log/", views.campaign_log, name="log"),
    path("exports/log", views.export_campaign_log, name="export-log"),
]
site_patterns = [
    path("log/", views.whole_log, name="whole-log"),
    path("exports/log", views.export_whole_log, name="export-whole-log"),
]
