"""Schedules: when a campaign loads, matches and writes back, and what came of each time."""
