from typing import Any

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.db import transaction

from stewardship.accounts.models import User
from stewardship.audit.log import log
from stewardship.audit.models import Event
from stewardship.campaigns.models import Campaign, Role
from stewardship.team.managing import release


class MemberForm(forms.Form):
    username = forms.CharField(label="User name", max_length=150, validators=[User.username_validator])
    password = forms.CharField(
        label="Password for a new account",
        required=False,
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text="Leave it empty for someone who already has an account.",
    )
    role = forms.ChoiceField(
        choices=Role.choices[::-1],
        initial=Role.STEWARD,
        help_text="Viewers read. Stewards decide. Validators also confirm answers and assign. Owners set the rules.",
    )

    def __init__(self, data: Any, *, by: User) -> None:
        super().__init__(data)
        self.user: User | None = None
        self._by = by
        if not by.is_superuser:
            del self.fields["password"]

    def clean(self) -> None:
        name, password = self.cleaned_data.get("username"), self.cleaned_data.get("password")
        if name is None:
            return
        self.user = User.objects.filter(username__iexact=name).first()
        if self.user == self._by and not self._by.is_superuser:
            self.add_error("username", "Another owner must change your role, so that the campaign always has one.")
        elif self.user and password:
            self.add_error("password", f"{self.user} already has an account. Leave this empty to add them.")
        elif not self.user and not password:
            advice = "Give a password to create one." if "password" in self.fields else "An admin can create one."
            self.add_error("username", f"There is no account named {name}. {advice}")
        elif password:
            try:
                validate_password(password)
            except forms.ValidationError as error:
                self.add_error("password", error)

    def save(self, campaign: Campaign) -> User:
        data = self.cleaned_data
        with transaction.atomic():
            user = self.user or User.objects.create_user(data["username"], password=data["password"])
            before = campaign.members.filter(user=user).values_list("role", flat=True).first() or ""
            campaign.members.update_or_create(user=user, defaults={"role": data["role"]})
            what = f"Gave {user} a role" if self.user else f"Created {user}, with a role"
            log(campaign.pk, self._by, Event.PEOPLE, what, before=before, after=data["role"])
        release(user, campaign)
        return user
