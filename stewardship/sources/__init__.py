"""Sources, the loads that change them, and the versions of their records."""
