"""Cluster records by their scored pairs and labels, and give the clusters lasting ids."""

from matching.cluster.clusters import FITS_TWO, KEPT_APART, MERGE, REVIEW, TOO_LARGE, Clusters, form_clusters
from matching.cluster.components import connected_components
from matching.cluster.ids import assign_ids, derived_ids
from matching.cluster.labels import (
    DISTINCT,
    MATCH,
    SETTLED_DIFFERENT,
    SETTLED_SAME,
    UNSURE,
    Implications,
    answers_among,
    binding_labels,
    no_labels,
    pairs_labelled,
    refuse_contradictions,
)
from matching.cluster.routes import ERROR, UNIQUE, Output, Scenario, open_pairs, pairs_to_ask, route_clusters
from matching.cluster.settings import Clustering

__all__ = [
    "DISTINCT",
    "ERROR",
    "FITS_TWO",
    "KEPT_APART",
    "MATCH",
    "MERGE",
    "REVIEW",
    "SETTLED_DIFFERENT",
    "SETTLED_SAME",
    "TOO_LARGE",
    "UNIQUE",
    "UNSURE",
    "Clustering",
    "Clusters",
    "Implications",
    "Output",
    "Scenario",
    "answers_among",
    "assign_ids",
    "binding_labels",
    "connected_components",
    "derived_ids",
    "form_clusters",
    "no_labels",
    "open_pairs",
    "pairs_labelled",
    "pairs_to_ask",
    "refuse_contradictions",
    "route_clusters",
]
