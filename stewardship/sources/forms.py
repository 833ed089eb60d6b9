"""Choosing the files to upload."""

from typing import Any

from django import forms

from stewardship.campaigns.models import Campaign
from stewardship.site.uploads import TableField, TablesField
from stewardship.sources.models import Source


class UploadForm(forms.Form):
    tables = TablesField(
        label="Files",
        help_text="CSV (or .csv.gz), Excel, ods, Parquet or JSON Lines. "
        "Each is one source. You see a preview before it is loaded.",
    )


class ChangesForm(forms.Form):
    source = forms.ModelChoiceField(Source.objects.none(), empty_label=None)
    changes = TableField(label="File of changes", help_text="New and changed rows, whole. The other records stay.")

    def __init__(self, campaign: Campaign, *sent: Any) -> None:
        super().__init__(*sent)
        keyed = campaign.sources.filter(generation__gt=0, is_removed=False).exclude(key_column="")
        self.sources = self.fields["source"].queryset = keyed.order_by("name")  # type: ignore[attr-defined]
