"""The report on the data: counts of duplicates, overlap, sizes, completeness and validity. It holds no values."""

from matching.report.facts import Outline, entity_facts, outline_of, record_facts, run_facts
from matching.report.figures import KINDS, Counts, Figure, count_figures
from matching.report.report import Point, Report, Waiting

__all__ = [
    "KINDS",
    "Counts",
    "Figure",
    "Outline",
    "Point",
    "Report",
    "Waiting",
    "count_figures",
    "entity_facts",
    "outline_of",
    "record_facts",
    "run_facts",
]
