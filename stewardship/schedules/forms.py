"""The form of a schedule."""

from collections.abc import Callable

from django import forms

from matching.core import InputError
from stewardship.schedules.changes import checked_name, checked_when, time_zones
from stewardship.schedules.models import LONGEST_NAME, LONGEST_WHEN, Stage


class ScheduleForm(forms.Form):
    when = forms.CharField(
        max_length=LONGEST_WHEN,
        widget=forms.TextInput(attrs={"list": "examples", "autocomplete": "off"}),
        help_text="Such as “every weekday at 06:30”, “every Monday at 7pm” or “every 4 hours”. Cron works too.",
    )
    time_zone = forms.ChoiceField(
        choices=lambda: [(name, name.replace("_", " ")) for name in time_zones()],
        help_text="All the campaign's schedules share it.",
    )
    stages = forms.MultipleChoiceField(
        label="Steps",
        choices=Stage.choices,
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one step."},
    )
    name = forms.CharField(max_length=LONGEST_NAME)

    def clean_when(self) -> str:
        return self._checked("when", checked_when)

    def clean_name(self) -> str:
        return self._checked("name", checked_name)

    def _checked(self, field: str, check: Callable[[str], str]) -> str:
        try:
            return check(self.cleaned_data[field])
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
