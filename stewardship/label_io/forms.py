"""The forms that export labels, upload a file of them and check it again."""

from dataclasses import replace

from django import forms
from django.http import QueryDict

from matching.evaluation import LAST_SEED
from matching.io import header_key
from stewardship.campaigns.access import Access
from stewardship.label_io.checks import Options, summary_of
from stewardship.label_io.exports import Export, Split, export_labels
from stewardship.label_io.finder import NamedSource
from stewardship.label_io.formats.table import FORMATS
from stewardship.label_io.models import Import
from stewardship.label_io.selection import ID_COLUMN, SOURCE_COLUMN
from stewardship.labels.forms import LabelFilter
from stewardship.web.uploads import TableField

_SHARES = ("60/20/20", "70/15/15", "80/10/10")


class ExportForm(LabelFilter):
    format = forms.ChoiceField(choices={name: one.title for name, one in FORMATS.items()}, required=False)
    split = forms.ChoiceField(
        label="Train / validation / test",
        choices={"": "One file"} | {shares: shares.replace("/", " / ") for shares in _SHARES},
        required=False,
    )
    seed = forms.IntegerField(
        min_value=0, max_value=LAST_SEED, required=False, widget=forms.NumberInput({"placeholder": Split.seed})
    )
    id_column = forms.CharField(
        label="Splink's id column", max_length=100, required=False, widget=forms.TextInput({"placeholder": ID_COLUMN})
    )
    source_column = forms.CharField(
        label="Splink's source column",
        max_length=100,
        required=False,
        widget=forms.TextInput({"placeholder": SOURCE_COLUMN}),
    )

    def clean_id_column(self) -> str:
        return self.cleaned_data["id_column"] or ID_COLUMN

    def clean_source_column(self) -> str:
        name: str = self.cleaned_data["source_column"] or SOURCE_COLUMN
        if header_key(name) == header_key(self.cleaned_data.get("id_column", "")):
            raise forms.ValidationError("The id column and the source column need different names.")
        return name

    def export(self, access: Access, *, exact: bool) -> Export:
        labels, given = self.labels(access), self.cleaned_data
        names = {name: given[name] for name in ("id_column", "source_column")}
        return export_labels(access, labels, given["format"] or "csv", split=self.wanted_split, exact=exact, **names)

    @property
    def filters(self) -> list[forms.BoundField]:
        return [self[name] for name in LabelFilter.base_fields]

    @property
    def wanted_split(self) -> Split | None:
        shares, seed = self.cleaned_data["split"], self.cleaned_data["seed"]
        return Split(tuple(map(int, shares.split("/"))), Split.seed if seed is None else seed) if shares else None


class _OptionsForm(forms.Form):
    replace = forms.BooleanField(label="Replace labels that the file contradicts", required=False)
    despite_changes = forms.BooleanField(label="Also take answers that were given to other values", required=False)

    @property
    def options(self) -> Options:
        return Options(self.cleaned_data["replace"], self.cleaned_data["despite_changes"])


class ImportForm(_OptionsForm):
    file = TableField(
        label="File of labels",
        help_text="In any format above but DeepMatcher's. The columns left_key, right_key and label are enough.",
    )


class CheckAgainForm(_OptionsForm):
    """The options of a file that has been checked, with a choice for each source that it names."""

    def __init__(self, upload: Import, data: QueryDict | None = None) -> None:
        super().__init__(data, initial=upload.options)
        summary = summary_of(upload)
        # Called after the source and not its place, so that a form left open cannot answer for another.
        self._sources = {f"source-{one.name.encode().hex()}": one for one in (summary.sources if summary else [])}
        self.fields.update({name: _source_field(one) for name, one in self._sources.items()})

    @property
    def source_fields(self) -> list[forms.BoundField]:
        """The fields that choose sources. There are none if the file calls the campaign's only source by its name."""
        return [self[name] for name, one in self._sources.items() if one.how != "named" or len(one.fits) > 1]

    @property
    def options(self) -> Options:
        chosen = {one.name: self.cleaned_data[name] for name, one in self._sources.items() if self.cleaned_data[name]}
        return replace(super().options, sources=chosen)


_HOW_KNOWN = {
    "recognised": "Recognised by its records' values.",
    "unknown": "The campaign has no source of this name. Choose one only if it was loaded from the same file.",
}


def _source_field(one: NamedSource) -> forms.ChoiceField:
    choices = {name: f"{name} (has {count:,} of its {one.records:,} keys)" for name, count in one.fits.items()}
    unchosen = {"named": {"": "The source of that name"}, "recognised": {}}.get(one.how, {"": "Not chosen"})
    return forms.ChoiceField(
        label=f"The file's source “{one.name[:100]}” is",
        choices=unchosen | choices,
        initial="" if one.how == "named" else one.source,
        required=False,
        help_text=_HOW_KNOWN.get(one.how, ""),
    )
