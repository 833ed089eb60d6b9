"""Making an API token, from the account page or by a command."""

from django.db import transaction

from stewardship.accounts.models import User
from stewardship.accounts.tokens import issue_token
from stewardship.audit.log import log
from stewardship.audit.models import Event


@transaction.atomic
def make_token(user: User, name: str, seed: str | None = None) -> str:
    """Issue a token and log that under its owner's name. Gives the secret."""
    log(None, user, Event.ACCOUNT, f"Made the token “{name}”")
    return issue_token(user, name, seed)
