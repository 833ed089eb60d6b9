"""The pages of a campaign's sources."""
