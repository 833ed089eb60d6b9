"""Record versions in the columns that a campaign's sources share. It needs no run, as labels can come before one."""

import json
from contextlib import suppress
from hashlib import blake2b

from django.utils.crypto import salted_hmac

from matching.core import InputError
from matching.io import find_column, header_key, shared_names
from stewardship.campaigns.access import Access
from stewardship.campaigns.models import Campaign
from stewardship.campaigns.values import masked
from stewardship.runs.models import Publication
from stewardship.sources.models import Load
from stewardship.sources.tables import current_loads

SOURCE, KEY = "source", "source_key"
_KEYED = "k"


class Columns:
    def __init__(self, campaign: Campaign, reader: Access | None = None) -> None:
        """Without a `reader`, no value is masked."""
        version, current = campaign.latest_rule_set(), current_loads(campaign)
        self._rules = version.rules if version else None
        self.sources = [load.source for load in current if load.source]
        self.names: list[str] = []
        self.keys: dict[int, str] = {}
        """For each source that has a key column, its shared name."""
        for load in current:
            names = self._shared(load)
            self.names += [name for name in names if name not in self.names]
            if load.source and (key := find_column(load.columns, load.source.key_column)):
                self.keys[load.source.pk] = names[load.columns.index(key)]
        loads = campaign.loads.exclude(source=None).select_related("source")
        self._loads = {load.pk: (load.columns, self._shared(load)) for load in loads}
        named = self._rules and self._rules.columns.source
        self.source_column = find_column(self.names, named) if named else None
        self.masked = self._masked_for(reader, current) if reader and not reader.sees_unpublished else set()

    def _masked_for(self, reader: Access, current: list[Load]) -> set[str]:
        """Today's rules can name a column anew, so only what the published run knows to be harmless is shown."""
        run, found = Publication.of(reader.campaign).run, set(reader.masked)
        for load in current:
            published = run.shared_names.get(str(load.source), {}) if run else {}
            for own, name in zip(*self._loads[load.pk], strict=True):
                if own not in published or published[own] in reader.masked:
                    found.add(name)
        return found.intersection(self.names) - set(self.keys.values())

    @property
    def identify(self) -> bool:
        """Whether a record's values always tell which it is."""
        return len(self.sources) == len(self.keys) == 1 and not find_column(self.names, KEY)

    def values(self, load: int, cells: str) -> dict[str, str]:
        own = dict(zip(self._loads[load][1], json.loads(cells), strict=True))
        return {name: masked(own.get(name, "")) if name in self.masked else own.get(name, "") for name in self.names}

    def fingerprint(self, load: int, cells: str) -> str:
        """A digest that names a version. It is keyed if a masked value could be tried out against it."""
        return self._keyed(load, cells) if self.masked else self._plain(load, cells)

    def has_fingerprint(self, load: int, cells: str, given: str) -> bool:
        return given == (self._keyed if given.startswith(_KEYED) else self.fingerprint)(load, cells)

    def _keyed(self, load: int, cells: str) -> str:
        return _KEYED + salted_hmac("version", self._plain(load, cells), algorithm="sha256").hexdigest()[:12]

    def _plain(self, load: int, cells: str) -> str:
        """A digest that names a version in any installation.

        Its first letter keeps spreadsheets from reading a number.
        """
        cells_by_column = zip(map(header_key, self._loads[load][0]), json.loads(cells), strict=True)
        filled = sorted((column, cell.strip()) for column, cell in cells_by_column if cell.strip())
        return "v" + blake2b(json.dumps(filled).encode(), digest_size=6).hexdigest()

    def _shared(self, load: Load) -> list[str]:
        source = str(load.source)
        rename = self._rules.source(source).rename if self._rules else load.source_settings.get("rename", {})
        # Today's names may not fit the columns of an old load.
        with suppress(InputError):
            return shared_names(load.columns, rename, self.names, source)
        return list(load.columns)
