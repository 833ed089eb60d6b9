"""How alike two values are."""

from matching.compare.comparer import MEASURED, Comparer, RecordComparer, method_name
from matching.compare.methods import METHODS, Comparison, Method, RuleComparison
from matching.compare.ngrams import dot_products, gram_counts, tfidf_vectors
from matching.compare.phonetic import SOUNDEX_POSITIONS, metaphones, soundexes
from matching.compare.similarity import by_scorer
from matching.compare.words import given_names, uncontradicted

__all__ = [
    "MEASURED",
    "METHODS",
    "SOUNDEX_POSITIONS",
    "Comparer",
    "Comparison",
    "Method",
    "RecordComparer",
    "RuleComparison",
    "by_scorer",
    "dot_products",
    "given_names",
    "gram_counts",
    "metaphones",
    "method_name",
    "soundexes",
    "tfidf_vectors",
    "uncontradicted",
]
