"""Tasks and their queues, answers and validation, teaching, and the dashboard."""
