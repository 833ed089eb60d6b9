"""Run by the peers' Python, in a folder with training.json: what dedupe makes of it. It then writes its own."""

import json
from pathlib import Path

import dedupe

matcher = dedupe.Dedupe([dedupe.variables.String("name"), dedupe.variables.String("city", has_missing=True)])
with Path("training.json").open() as file:
    matcher.mark_pairs(dedupe.read_training(file))
with Path("written.json").open("w") as file:
    matcher.write_training(file)
found = {}
for name, pairs in matcher.training_pairs.items():
    # A field's last column of distances says whether both records have a value.
    with_city = int(matcher.data_model.distances(pairs)[:, -1].sum())
    found[name] = {"names": [[record["name"] for record in pair] for pair in pairs], "with_city": with_city}
print(json.dumps(found))
