"""Run by the peers' Python, in a folder with erp.csv, crm.csv and labels.csv: what Splink makes of the labels."""

import json
import sys

import splink.comparison_library as comparisons
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

id_column, source_column = sys.argv[1:]
database = DuckDBAPI()


def table(name, columns):
    rows = database._con.sql(f"SELECT {columns} FROM read_csv('{name}.csv', all_varchar = true)")
    return database.register(rows, dataset_display_name=name)


settings = SettingsCreator(
    link_type="link_and_dedupe",
    unique_id_column_name=id_column,
    source_dataset_column_name=source_column,
    comparisons=[comparisons.ExactMatch("name"), comparisons.ExactMatch("city")],
    blocking_rules_to_generate_predictions=[block_on("city")],
)
sources = [table(name, f"id AS {id_column}, '{name}' AS {source_column}, name, city") for name in ("erp", "crm")]
linker = Linker(sources, settings)
labels = table("labels", "* REPLACE (clerical_match_score::DOUBLE AS clerical_match_score)")
linker.training.estimate_m_from_pairwise_labels(labels)
model = linker.misc.save_model_to_json()
m = {one["output_column_name"]: one["comparison_levels"][1]["m_probability"] for one in model["comparisons"]}
accuracy = linker.evaluation.accuracy_analysis_from_labels_table(labels, output_type="table").as_record_list()[0]
print(json.dumps({"m": m, "same": accuracy["p"], "different": accuracy["n"]}))
