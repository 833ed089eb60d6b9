"""Check, store and read uploaded files, and the form fields that take them and their layout."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import PurePath
from typing import Any
from uuid import uuid4

from django import forms
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile

from matching.core import InputError, Titled
from matching.io import EXTENSIONS, SEPARATORS, Layout, Table, check_file_size, parse_table
from stewardship.limits import LIMITS

_AUTOMATIC = {"": "Work it out"}
_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "mac_roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
}


def check_upload(upload: "UploadedFile[bytes]") -> "UploadedFile[bytes]":
    if not upload.size:
        raise InputError(f"{upload.name} is empty.")
    check_file_size(str(upload.name), upload.size, LIMITS)
    return upload


def keep_upload(upload: "UploadedFile[bytes]") -> tuple[str, str]:
    """Store a file under a random name. Returns that, and the name that it came with."""
    return default_storage.save(f"uploads/{uuid4().hex}", upload), PurePath(upload.name or "file").name[-200:]


def read_upload(path: str, name: str, layout: Layout | None = None, *, may_be_empty: bool = False) -> Table:
    with default_storage.open(path) as file:
        return parse_table(file.read(), name, layout, limits=LIMITS, may_be_empty=may_be_empty)


class TableField(forms.FileField):
    widget = forms.FileInput(attrs={"accept": ",".join(EXTENSIONS)})

    def to_python(self, data: Any) -> Any:
        try:
            return super().to_python(check_upload(data) if isinstance(data, UploadedFile) else data)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error


class _SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class TablesField(TableField):
    widget = _SeveralFiles(attrs=dict(TableField.widget.attrs))

    def clean(self, data: Any, initial: Any = None) -> list["UploadedFile[bytes]"]:
        return list(filter(None, (super(TablesField, self).clean(file, initial) for file in data or [None])))


class LayoutForm(forms.Form):
    """How a file is written. Each setting can be left to be worked out from the file.

    The lists take any value that a layout does, as a source may remember one that the API was given.
    """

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
            choices, value = _AUTOMATIC | titles, self[name].value() or ""
            self.fields[name].widget.choices = list((choices | {value: choices.get(value, value)}).items())
        return [self[name] for name in (*lists, "header_line")]


def format_field(table: Mapping[str, Titled]) -> forms.ChoiceField:
    return forms.ChoiceField(required=False, choices=_AUTOMATIC | {name: one.title for name, one in table.items()})
