"""The pages under Checks."""
