"""Version 0.2 of the W3C Reconciliation Service API, which OpenRefine speaks."""
