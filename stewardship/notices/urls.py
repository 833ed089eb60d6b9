from django.urls import path

from stewardship.notices import views

_WEBHOOK = "webhooks/<int:webhook_id>/"

urlpatterns = [
    path("notices/", views.notices, name="notices"),
    path("webhooks/", views.webhooks, name="webhooks"),
    path(_WEBHOOK, views.webhook, name="webhook"),
    path(f"{_WEBHOOK}test/", views.try_webhook, name="try-webhook"),
    path(f"{_WEBHOOK}secret/", views.replace_secret, name="replace-webhook-secret"),
    path(f"{_WEBHOOK}delete/", views.delete_webhook, name="delete-webhook"),
    path(f"{_WEBHOOK}deliveries/<int:delivery_id>/again/", views.send_again, name="send-again"),
]
