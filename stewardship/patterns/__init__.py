"""Review by pattern: the queue in groups, random draws from each, and settling the rest."""
