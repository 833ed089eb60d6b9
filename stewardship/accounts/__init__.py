"""User accounts, signing in, and API tokens."""
