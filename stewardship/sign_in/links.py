"""Links that stand for an account. Signing in, a new password or a new address makes all of an account's void."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core import signing
from django.urls import reverse

from stewardship.accounts.models import User
from stewardship.sign_in.factors import has_factor
from stewardship.sign_in.ways import has_password, is_tied, may_sign_in


class _Tokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: User, timestamp: int) -> str:
        """Django's own leaves out the fraction of a second, within which a link would work twice."""
        return f"{super()._make_hash_value(user, timestamp)} {user.last_login and user.last_login.microsecond}"


@dataclass(frozen=True)
class Link:
    route: str
    lifetime: timedelta
    is_for: Callable[[User], bool]

    def address(self, user: User, site: str) -> str:
        """`site` is the installation's address, for where the settings name none."""
        key = signing.dumps([user.pk, _Tokens().make_token(user)], salt=self.route)
        base = f"https://{settings.SECURE_SSL_HOST}" if settings.PUBLIC_URL else site.rstrip("/")
        # In the query, which is never logged, as a path is when its page fails.
        return base + reverse(self.route, query={"key": key})

    def user_of(self, key: str) -> User | None:
        try:
            user_id, token = signing.loads(key, salt=self.route, max_age=self.lifetime)
        except signing.BadSignature:
            return None
        user = User.objects.filter(pk=user_id).first()
        return user if user and _Tokens().check_token(user, token) and self.is_for(user) else None


def _may_be_invited(user: User) -> bool:
    """An invitation can connect the account to the provider, which would be a way round its second factor."""
    return may_sign_in(user) and not is_tied(user) and not has_factor(user)


INVITATION = Link("invitation", timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT), _may_be_invited)
RESET = Link("reset-password", timedelta(hours=1), has_password)
COMMAND = Link("enter", timedelta(minutes=10), may_sign_in)
