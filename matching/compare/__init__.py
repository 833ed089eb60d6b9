"""Comparison methods, which give the similarity of two values or the distance between them."""

from matching.compare.aspects import ASPECTS
from matching.compare.comparer import MEASURED, Comparer, RecordComparer, method_name
from matching.compare.conflicts import CONFLICTS
from matching.compare.grades import CONFLICT, EQUAL, PARTIAL, SLIP, UNLIKE, UNSTATED, VARIANT, Grades
from matching.compare.methods import METHODS, Comparison, Method, RuleComparison
from matching.compare.ngrams import counted_grams, dot_products, gram_counts, tfidf_vectors
from matching.compare.phonetic import SOUNDEX_POSITIONS, metaphones, soundexes
from matching.compare.similarity import rapidfuzz_measure
from matching.compare.spellings import without_digraphs

__all__ = [
    "ASPECTS",
    "CONFLICT",
    "CONFLICTS",
    "EQUAL",
    "MEASURED",
    "METHODS",
    "PARTIAL",
    "SLIP",
    "SOUNDEX_POSITIONS",
    "UNLIKE",
    "UNSTATED",
    "VARIANT",
    "Comparer",
    "Comparison",
    "Grades",
    "Method",
    "RecordComparer",
    "RuleComparison",
    "counted_grams",
    "dot_products",
    "gram_counts",
    "metaphones",
    "method_name",
    "rapidfuzz_measure",
    "soundexes",
    "tfidf_vectors",
    "without_digraphs",
]
