"""The pages of connections, and of a campaign's database sources and destinations."""
