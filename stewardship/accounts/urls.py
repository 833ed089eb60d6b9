from django.contrib.auth.views import LogoutView
from django.urls import path

from stewardship.accounts import views

urlpatterns = [
    path("sign-in/", views.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", views.own_account, name="own-account"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("accounts/", views.accounts, name="accounts"),
    path("accounts/<int:user_id>/", views.account, name="account"),
]
