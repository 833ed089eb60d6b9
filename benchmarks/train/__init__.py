"""Train the starting model."""
