"""The forms under a file's preview. They are checked against the worker's findings, so they never parse the file."""

from typing import Any

from django import forms

from matching.autoconfig import KINDS, UNUSED
from matching.core import InputError
from matching.io import DATE_ORDERS, DECIMAL_MARKS, Formats, SourceSettings, find_column, shared_names
from matching.rules import ENTITIES
from stewardship.campaigns.changes import TITLE_LENGTH, ColumnChoices
from stewardship.sources.columns import campaign_columns, free_name, lenient_shared_names, own_name
from stewardship.sources.findings import Findings
from stewardship.sources.loads import settings_so_far
from stewardship.sources.models import Load
from stewardship.sources.risks import Risk, column_risks
from stewardship.web.uploads import format_field

_USES = {UNUSED: "Leave it out"} | {name: kind.title for name, kind in KINDS.items()}


class ConfirmationForm(forms.Form):
    """A box to tick for each risk, which is all that a delta needs."""

    def __init__(self, data: Any, load: Load, found: Findings) -> None:
        super().__init__(data)
        self.load, self.found, self.risks = load, found, list[Risk]()
        self.earlier = settings_so_far(load.campaign, found.into.name) if found.into else None
        self.add_risks(found.risks)

    def add_risks(self, risks: list[Risk]) -> None:
        self.risks += risks
        for risk in risks:
            unticked = {"required": "Tick this if it is what you mean. Otherwise discard the file."}
            self.fields[_box(risk)] = forms.BooleanField(label=risk.consent, error_messages=unticked)

    def risk_boxes(self) -> list[tuple[Risk, forms.BoundField]]:
        return [(risk, self[_box(risk)]) for risk in self.risks]

    def accepted_risks(self) -> dict[str, int]:
        return {risk.kind: risk.count for risk in self.risks}

    def source_settings(self) -> SourceSettings:
        assert self.earlier
        return self.earlier

    def column_choices(self) -> ColumnChoices:
        return ColumnChoices()


class SnapshotForm(ConfirmationForm):
    name = forms.CharField(label="Name of the new source", max_length=100, help_text="The system that it comes from.")
    key = forms.ChoiceField(
        label="Key column", required=False, help_text="What tells one row from another, such as a customer number."
    )
    date_order = format_field(DATE_ORDERS)
    decimal_mark = format_field(DECIMAL_MARKS)

    def __init__(self, data: Any, load: Load, found: Findings) -> None:
        super().__init__(data, load, found)
        self.columns, sources = [column.name for column in found.columns], campaign_columns(load.campaign)
        self.known = list(dict.fromkeys(name for names in sources.values() for name in names))
        own = self.earlier.name if self.earlier else None
        self.others = [name for source, names in sources.items() if source != own for name in names]
        if self.earlier:
            del self.fields["name"], self.fields["key"]
            self.initial = dict(self.earlier.formats)
        else:
            self.initial = {"name": free_name(load), "key": found.key}
            self.fields["key"].choices = self._key_choices()  # type: ignore[attr-defined]
        self._add_mapping()
        self._add_uses()
        self._add_entity()
        self.column_fault = ""
        try:
            shared_names(self.columns, (settings := self.source_settings()).rename, [], load.file_name)
            self.add_risks(column_risks(load, settings, self.columns))
        except InputError as error:
            self.column_fault = str(error)

    def column_rows(self) -> list[dict[str, Any]]:
        """Each column with its `same_as`, `use` and `title` fields, as far as it has them."""
        prefixes = {"same_as": "column", "use": "use", "title": "title"}
        return [
            {"column": column}
            | {name: self[f"{prefix}-{at}"] for name, prefix in prefixes.items() if f"{prefix}-{at}" in self.fields}
            for at, column in enumerate(self.found.columns)
        ]

    def column_choices(self) -> ColumnChoices:
        names = lenient_shared_names(self.columns, self.source_settings().rename, self.known)

        def changed(prefix: str) -> dict[str, str]:
            fields = {f"{prefix}-{at}": name for at, name in enumerate(names)}
            sent = (field for field in fields if field in self.data and field in self.changed_data)
            return {fields[field]: self.cleaned_data[field] for field in sent}

        entity = self.cleaned_data.get("entity") or None
        return ColumnChoices(changed("use"), changed("title"), "" if entity in self.found.entities[:1] else entity)

    def clean_name(self) -> str:
        if settings_so_far(self.load.campaign, name := self.cleaned_data["name"]):
            raise forms.ValidationError(f"There already is a source {name}. Choose it above, or give another name.")
        return str(name)

    def clean_key(self) -> str:
        key = self.cleaned_data["key"]
        if fault := next((column.key_fault for column in self.found.columns if column.name == key), ""):
            raise forms.ValidationError(fault)
        return str(key)

    def clean(self) -> None:
        for setting, doubt in self.found.format_doubts.items():
            if not self.cleaned_data.get(setting):
                self.add_error(setting, doubt)
        if self.column_fault:
            self.add_error(None, self.column_fault)

    def source_settings(self) -> SourceSettings:
        """Build the settings from the fields as they stand, valid or not, since the form's risks depend on them."""
        name = self.earlier.name if self.earlier else self._value("name") or self.initial["name"]
        key = self.earlier.key if self.earlier else self._value("key")
        formats = Formats(date_order=self._value("date_order"), decimal_mark=self._value("decimal_mark"))
        return SourceSettings(name=name, key=key, rename=self._renames(name), formats=formats)

    def _key_choices(self) -> list[tuple[str, Any]]:
        """Offer the unique columns first. The others stay on offer, as choosing one shows the line at fault."""
        unique, others = ([(c.name, c.name) for c in self.found.columns if bool(c.key_fault) == bad] for bad in (0, 1))
        none = ("", "None: know each row by its values")
        return [*unique, none, *([("With blanks or repeats", others)] if others else [])]

    def _add_mapping(self) -> None:
        choices = {"": "A column of its own"} | {name: name for name in self.known}
        earlier = {self.columns[at]: ours for at in range(len(self.columns)) if (ours := self._earlier_name(at))}
        for at, column in enumerate(self.found.columns if self.known else []):
            guess = column.same_as if column.same_as not in earlier.values() else None
            initial = earlier.get(column.name) or guess or find_column(self.known, column.name)
            offered = choices | ({initial: initial} if initial else {})
            field = forms.ChoiceField(required=False, choices=offered, initial=initial)
            self._add_cell(f"column-{at}", field, f"{column.name} is the same as")

    def _add_uses(self) -> None:
        campaign = self.load.campaign
        for at, column in enumerate(self.found.columns):
            mapped = self.fields.get(f"column-{at}")
            shared = (mapped and mapped.initial) or column.name
            if self.found.are_rules_provisional:
                chosen = campaign.column_uses.get(shared, "")
                choices = [("", "Work it out again" if chosen else column.use.title), ("Your choice", _USES)]
                use = forms.ChoiceField(required=False, choices=choices, initial=chosen)
                self._add_cell(f"use-{at}", use, f"{column.name} holds")
            title = forms.CharField(required=False, max_length=TITLE_LENGTH, initial=campaign.column_titles.get(shared))
            self._add_cell(f"title-{at}", title, f"Title of {column.name}")

    def _add_cell(self, name: str, field: forms.Field, label: str) -> None:
        field.label = field.widget.attrs["aria-label"] = label
        self.fields[name] = field

    def _add_entity(self) -> None:
        campaign, fitting = self.load.campaign, self.found.entities
        if fitting and not (campaign.is_entity_chosen and campaign.entity in ("", *fitting)):
            self.fields["entity"] = forms.ChoiceField(
                label="What counts as one?",
                required=False,
                choices={name: ENTITIES[name].title for name in fitting},
                initial=fitting[0],
                widget=forms.RadioSelect,
            )

    def _earlier_name(self, at: int) -> str | None:
        rename = self.earlier.rename if self.earlier else {}
        return rename.get(find_column(list(rename), self.columns[at]) or "")

    def _renames(self, source: str) -> dict[str, str]:
        """Map columns to their shared names. Equal names are shared, so one that is to stay apart is renamed."""
        chosen: dict[str, str | None] = {}
        for at, column in enumerate(self.columns):
            is_asked = (field := f"column-{at}") in self.fields and (not self.is_bound or field in self.data)
            chosen[column] = self._value(field) if is_asked else self._earlier_name(at) or column
        taken = [*self.others, *filter(None, chosen.values())]
        names = {column: ours or own_name(column, source, taken) for column, ours in chosen.items()}
        return {theirs: ours for theirs, ours in names.items() if not find_column([ours], theirs)}

    def _value(self, name: str) -> str | None:
        try:
            return self.fields[name].clean(self[name].value()) or None
        except forms.ValidationError:
            return None


def _box(risk: Risk) -> str:
    """Name a risk's box. The name has the count, so that a tick cannot accept more than was shown beside it."""
    return f"accept-{risk.kind}-{risk.count}"
