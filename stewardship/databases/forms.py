"""The forms of a connection, of a table or query to read, and of a destination."""

from typing import Any

from django import forms
from django.db.models import QuerySet

from matching.core import InputError
from stewardship.campaigns.models import Campaign
from stewardship.databases.addresses import parse_address
from stewardship.databases.models import Connection, Content
from stewardship.databases.passwords import PREFIX


class ConnectionForm(forms.Form):
    name = forms.CharField(max_length=60, help_text="What owners choose it by, such as erp.")
    url = forms.CharField(
        label="URL",
        max_length=2_000,
        help_text="postgresql://USER@HOST/DATABASE, mariadb://USER@HOST/DATABASE or sqlite:////PATH",
        widget=forms.TextInput({"autocomplete": "off", "spellcheck": "false"}),
    )
    password = forms.CharField(
        required=False,
        strip=False,
        max_length=4_000,
        help_text="It is stored encrypted, and never shown. Left blank, a stored one stays.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    password_variable = forms.CharField(
        label="Or the environment variable that holds it",
        required=False,
        max_length=100,
        help_text=f"Its name starts with {PREFIX}. Set it for the server and for every worker.",
    )
    allows_writing = forms.BooleanField(label="Allow writing results to new tables", required=False)
    campaigns = forms.ModelMultipleChoiceField(
        Campaign.objects.filter(deletion=None).order_by("name", "pk"),
        label="Campaigns that may use it",
        required=False,
        help_text="Their owners can read all that its account can.",
        widget=forms.CheckboxSelectMultiple,
    )

    def forget_passwords(self) -> None:
        """Before the form is shown again, blank whatever may be a password in the wrong place."""
        self.is_valid()
        sent = self.data = {name: self[name].data for name in self.fields}
        try:
            sent["url"] = str(parse_address(sent["url"] or ""))
        except InputError:
            sent["url"] = ""
        if not (sent["password_variable"] or "").startswith(PREFIX):
            sent["password_variable"] = ""


class _ThroughConnection(forms.Form):
    connection = forms.ModelChoiceField(Connection.objects.none(), empty_label=None)

    def __init__(self, connections: QuerySet[Connection], data: Any, **more: Any) -> None:
        super().__init__(data, **more)
        self.connections = self.fields["connection"].queryset = connections  # type: ignore[attr-defined]


class ExtractForm(_ThroughConnection):
    table = forms.CharField(label="Table or view", required=False, max_length=200, help_text="Or SCHEMA.TABLE.")
    query = forms.CharField(
        label="Or a query",
        required=False,
        max_length=100_000,
        help_text="One SELECT statement.",
        widget=forms.Textarea({"rows": 3, "spellcheck": "false"}),
    )
    changed_column = forms.CharField(
        label="Column that says when a row last changed",
        required=False,
        max_length=200,
        help_text="With it, later loads fetch only the rows that have changed. Left blank, they fetch all.",
    )


class DestinationForm(_ThroughConnection):
    content = forms.ChoiceField(
        label="What to write", choices=Content.choices, help_text="Sensitive columns are written too, and not masked."
    )
    table = forms.CharField(
        label="New table",
        max_length=200,
        help_text="It is created by the first write. A table that was made in any other way is never written to.",
    )
