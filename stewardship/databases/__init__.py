"""Other systems' databases: connections to them, sources that are read from them, and tables that are written there."""
