"""The pages on which tasks are answered and managed."""
