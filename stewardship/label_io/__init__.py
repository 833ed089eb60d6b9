"""Labelled sets out and in."""
