"""Constraints on columns, the golden values that break them, and the pages of changes that are held back."""
