"""Notices by e-mail and by webhook. They are found by reading what has happened, so no other work waits for them."""
