"""The pages for signing in, and for deciding how people do."""
