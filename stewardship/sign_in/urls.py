"""Only these of django-allauth's pages exist. It finds them by their names, which are those with underscores."""

from typing import Any

from allauth.account.views import ReauthenticateView
from allauth.mfa.recovery_codes.views import GenerateRecoveryCodesView, ViewRecoveryCodesView
from allauth.mfa.totp.views import ActivateTOTPView, DeactivateTOTPView
from allauth.mfa.webauthn.views import AddWebAuthnView, RemoveWebAuthnView
from django.urls import path, reverse_lazy

from stewardship.sign_in.middleware import before_a_factor
from stewardship.sign_in.provider import PROVIDER_ID
from stewardship.sign_in.views import admin, entrance, links, own


def _own(address: str, view: Any, template: str, name: str, **options: Any) -> Any:
    page = view.as_view(template_name=f"sign_in/{template}.html", **options)
    return path(f"account/sign-in/{address}/", before_a_factor(own.with_a_password(page)), name=name)


urlpatterns = [
    path("sign-in/", entrance.sign_in, name="sign-in"),
    path("sign-in/", entrance.sign_in, name="account_login"),
    path("sign-in/second-factor/", entrance.SecondFactor.as_view(), name="mfa_authenticate"),
    path("sign-in/provider/", entrance.to_provider, name="to-provider"),
    path(
        "sign-in/provider/callback/",
        entrance.from_provider,
        {"provider_id": PROVIDER_ID},
        name="openid_connect_callback",
    ),
    path("sign-in/forgotten/", links.forgot_password, name="forgot-password"),
    path("sign-in/reset/", links.reset_password, name="reset-password"),
    path("sign-in/invitation/", links.invitation, name="invitation"),
    path("sign-in/link/", links.enter, name="enter"),
    path("sign-out/", entrance.sign_out, name="sign-out"),
    path("account/sign-in/", own.own_sign_in, name="mfa_index"),
    path("account/sign-in/address/", own.own_address, name="own-address"),
    path("account/sign-in/connect/", own.connect, name="connect-provider"),
    _own("confirm", ReauthenticateView, "confirm", "account_reauthenticate"),
    _own("app", ActivateTOTPView, "add_app", "mfa_activate_totp"),
    _own("app/remove", DeactivateTOTPView, "remove_factor", "mfa_deactivate_totp"),
    _own("passkeys", AddWebAuthnView, "add_passkey", "mfa_add_webauthn"),
    _own(
        "passkeys/<int:pk>/remove",
        RemoveWebAuthnView,
        "remove_factor",
        "mfa_remove_webauthn",
        success_url=reverse_lazy("mfa_index"),
    ),
    _own("codes", ViewRecoveryCodesView, "codes", "mfa_view_recovery_codes"),
    _own("codes/renew", GenerateRecoveryCodesView, "renew_codes", "mfa_generate_recovery_codes"),
    path("accounts/sign-in/", admin.sign_in_rules, name="sign-in-rules"),
    path("accounts/invite/", admin.invite, name="invite"),
    path("accounts/<int:user_id>/sign-in/", admin.account_sign_in, name="account-sign-in"),
]
