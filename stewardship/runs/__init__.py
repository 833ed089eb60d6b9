"""Runs: their state, their files and their pages, and the pairs of the published one."""
