"""The pages of the rule editor."""
