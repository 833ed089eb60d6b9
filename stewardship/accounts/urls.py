from django.urls import path

from stewardship.accounts import views

urlpatterns = [
    path("account/", views.own_account, name="own-account"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("accounts/", views.accounts, name="accounts"),
    path("accounts/<int:user_id>/", views.account, name="account"),
    path("accounts/<int:user_id>/tokens/", views.service_account, name="service-account"),
]
