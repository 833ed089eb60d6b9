"""How an uploaded file is written. Each setting can be left to be worked out from the file."""

from dataclasses import asdict
from typing import Any

from django import forms

from matching.errors import InputError
from matching.tables.layout import SEPARATORS, Layout
from stewardship.site.choices import AUTOMATIC

_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
}


class LayoutForm(forms.Form):
    """The lists take any value that a layout does, as a source may remember one that the API was given."""

    sheet = forms.CharField(required=False, strip=False, max_length=100, widget=forms.Select)
    encoding = forms.CharField(required=False, max_length=100, widget=forms.Select)
    separator = forms.CharField(required=False, strip=False, max_length=100, widget=forms.Select)
    header_line = forms.IntegerField(required=False, min_value=1, label="Line with the column names")

    def clean(self) -> None:
        for name, value in list(self.cleaned_data.items()):
            try:
                Layout(**{name: value or None})
            except InputError as error:
                self.add_error(name, str(error))

    def layout(self) -> Layout:
        return Layout(**{name: value or None for name, value in self.cleaned_data.items()} if self.is_valid() else {})

    def show(self, layout: Layout) -> None:
        """Start from this layout, unless the form was sent."""
        names = {character: name for name, character in SEPARATORS.items()}
        self.initial = asdict(layout) | {"separator": names.get(layout.separator or "", layout.separator)}

    def offered(self, sheets: tuple[str, ...]) -> list[forms.BoundField]:
        """The fields that bear on a workbook with these sheets or, with none, on any other file."""
        lists: dict[str, dict[Any, str]] = (
            {"sheet": {name: name for name in sheets}}
            if sheets
            else {"encoding": _ENCODINGS, "separator": {name: name.capitalize() for name in SEPARATORS}}
        )
        for name, titles in lists.items():
            choices, value = AUTOMATIC | titles, self[name].value() or ""
            self.fields[name].widget.choices = list((choices | {value: choices.get(value, value)}).items())
        return [self[name] for name in (*lists, "header_line")]
