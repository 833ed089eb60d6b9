"""Reconcile two names with the package `reconciler`, and print what it found."""

import sys

import numpy as np
import pandas as pd
from reconciler import reconcile

# It still uses a name that NumPy 2 has dropped.
np.NaN = np.nan
asked = pd.DataFrame({"name": ["NORCROSS HOLDINGS", "Oakes Timbr", "Qzx"], "city": ["Leeds", "Ely", "Ely"]})
found = reconcile(
    asked["name"], "entity", property_mapping={"city": asked["city"]}, reconciliation_endpoint=sys.argv[1]
)
print(found[["input_value", "id", "match", "type_id"]].to_json(orient="values"))
