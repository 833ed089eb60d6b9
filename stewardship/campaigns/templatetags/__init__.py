"""Template filters that need a campaign."""
