"""The template filters that every page has."""
