"""Stewards' decisions, and the labels that follow from them."""
