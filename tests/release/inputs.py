"""The made-up files that the release was given, and the folder of what it stored."""

from pathlib import Path

INPUT, STORED = (Path(__file__).parent / name for name in ("input", "3f2c7c7"))
ERP, CRM, CHANGES, LABELS, RULES = (
    (INPUT / name).read_text("utf-8") for name in ("erp.csv", "crm.csv", "erp-changes.csv", "labels.csv", "rules.yaml")
)
