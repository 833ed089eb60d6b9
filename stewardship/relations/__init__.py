"""Relations between entities: those that stewards have confirmed, and those that the engine suggests."""
