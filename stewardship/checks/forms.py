"""The form of one column's checks."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from matching.normalise import CHECKS, FIELD_TYPES
from stewardship.entities.contents import ColumnSettings

_GUARDED = {"": None, "yes": True, "no": False}


class ColumnForm(forms.Form):
    type = forms.ChoiceField(
        label=_("It holds"), required=False, help_text=_("A typed value that is no such thing needs a reason.")
    )
    guarded = forms.ChoiceField(
        label=_("A change waits for a steward"),
        required=False,
        choices={"": _("If it holds bank details or a tax id"), "yes": _("Always"), "no": _("Never")},
        help_text=_("This takes effect with the next run. To stop, that must be a full run."),
    )
    required = forms.BooleanField(label=_("A value is required"), required=False)
    valid = forms.BooleanField(label=_("Every golden value must be valid for what the column holds"), required=False)
    pattern = forms.CharField(
        label=_("Pattern"), required=False, help_text=_(r"A regular expression for the whole value, such as V\d{6}.")
    )
    allowed = forms.CharField(
        label=_("Allowed values"),
        required=False,
        widget=forms.Textarea(attrs={"rows": 4}),
        help_text=_("One on each line. Case does not count."),
    )
    minimum = forms.CharField(label=_("At least"), required=False, help_text=_("A number, or a date as 2024-12-31."))
    maximum = forms.CharField(label=_("At most"), required=False)

    def __init__(self, data: Any, settings: ColumnSettings, found: str) -> None:
        guarded = next(posted for posted, meant in _GUARDED.items() if meant is settings.guarded)
        super().__init__(
            data, initial=settings.model_dump() | {"guarded": guarded, "allowed": "\n".join(settings.allowed)}
        )
        automatic = _("As found in the data: %(type)s") % {"type": FIELD_TYPES[found].title}
        types = {name: FIELD_TYPES[name].title for name in ("text", *CHECKS)}
        self.fields["type"].choices = {"": automatic} | types  # type: ignore[attr-defined]

    def clean(self) -> None:
        given = self.cleaned_data
        if self.errors:
            return
        lines = list(dict.fromkeys(filter(None, map(str.strip, given["allowed"].splitlines()))))
        read = {"type": given["type"] or None, "guarded": _GUARDED[given["guarded"]], "allowed": lines}
        try:
            self.settings = ColumnSettings.model_validate(given | read)
        except ValidationError as error:
            for fault in error.errors():
                self.add_error(str((*fault["loc"], "minimum")[0]), fault["msg"].removeprefix("Value error, "))
