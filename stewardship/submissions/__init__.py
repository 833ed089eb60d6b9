"""Forms that were sent, so that each takes effect once."""
