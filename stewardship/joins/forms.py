"""The forms for a join's two files and for its options."""

from typing import Any

from django import forms
from django.db import transaction

from matching.io import DATE_ORDERS, DECIMAL_MARKS, Layout
from matching.joins import JOIN_METHODS, threshold_unit
from stewardship.accounts.models import User
from stewardship.joins.lifecycle import start_reading
from stewardship.joins.models import SIDES, Join
from stewardship.web.uploads import TableField, format_field, keep_upload

_EXACT_COLUMNS = 3


class FilesForm(forms.Form):
    left = TableField(label="Left file", help_text="Every row of it ends up in one of the three results.")
    right = TableField(label="Right file", help_text="Where partners are looked up.")

    def save(self, user: User) -> Join:
        join = Join(user=user)
        join.left_file, join.left_name = keep_upload(self.cleaned_data["left"])
        join.right_file, join.right_name = keep_upload(self.cleaned_data["right"])
        with transaction.atomic():
            join.save()
            start_reading(join, Layout(), Layout())
        return join


class JoinForm(forms.Form):
    method = forms.ChoiceField(
        choices={name: method.title for name, method in JOIN_METHODS.items()}, initial="levenshtein"
    )
    threshold = forms.FloatField(required=False, min_value=0, initial=1)
    best = forms.BooleanField(required=False, label="Keep only the best of several matches")
    right_prefix = forms.CharField(required=False, max_length=50, label="Prefix for the right file's columns")
    score_column = forms.CharField(max_length=100, initial="score", label="Name of the score column")
    date_order = format_field(DATE_ORDERS)
    decimal_mark = format_field(DECIMAL_MARKS)

    def __init__(self, data: Any, join: Join) -> None:
        super().__init__(data, initial=join.options)
        for row in ("fuzzy", *(f"exact{at}" for at in range(_EXACT_COLUMNS))):
            for side in SIDES:
                self.fields[f"{row}_{side}"] = forms.ChoiceField(
                    label=f"Column of {getattr(join, f'{side}_name')}",
                    required=False,
                    choices={"": "None"} | {name: name for name in getattr(join, f"{side}_columns")},
                )

    def exact_rows(self) -> list[list[forms.BoundField]]:
        return [[self[f"exact{at}_{side}"] for side in SIDES] for at in range(_EXACT_COLUMNS)]

    def threshold_hints(self) -> dict[str, str]:
        return {
            name: f"{method.description} The threshold is {threshold_unit(name)}."
            for name, method in JOIN_METHODS.items()
        }

    def clean(self) -> None:
        given, rows = self.cleaned_data, [[self["fuzzy_left"], self["fuzzy_right"]], *self.exact_rows()]
        chosen = [[given.get(field.name) for field in row] for row in rows]
        for row, columns in zip(rows, chosen, strict=True):
            if any(columns) and not all(columns):
                self.add_error(row[0 if columns[1] else 1].name, "Choose the column on this side too.")
        if not any(map(any, chosen)):
            self.add_error("fuzzy_left", "Choose the columns to join on.")
        given["exact"] = [columns for columns in chosen[1:] if all(columns)]
