"""The forms of a webhook, and of a person's topics."""

from typing import Any

from django import forms

from matching.core import InputError
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Campaign
from stewardship.notices.choices import offered, topics_of
from stewardship.notices.models import LONGEST_URL, Topic
from stewardship.notices.webhooks import checked_url


class WebhookForm(forms.Form):
    url = forms.CharField(label="Address", max_length=LONGEST_URL, help_text="Redirects are not followed.")
    campaign = forms.ModelChoiceField(
        Campaign.objects.filter(deletion=None).order_by("name"), required=False, empty_label="Every campaign"
    )
    topics = forms.MultipleChoiceField(
        choices=Topic.choices,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one topic."},
    )
    is_paused = forms.BooleanField(label="Paused", required=False)

    def clean_url(self) -> str:
        try:
            return checked_url(self.cleaned_data["url"])
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


class TopicsForm(forms.Form):
    """A field for each campaign, named by its id."""

    def __init__(self, accesses: list[Access], sent: Any) -> None:
        super().__init__(sent)
        for access in accesses:
            self.fields[str(access.campaign.pk)] = forms.MultipleChoiceField(
                label=str(access.campaign),
                choices=[(topic.value, topic.label) for topic in offered(access)],
                initial=[topic.value for topic in topics_of(access)],
                required=False,
                widget=forms.CheckboxSelectMultiple,
            )
