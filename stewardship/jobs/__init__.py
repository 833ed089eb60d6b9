"""Background jobs and their steps, kept as rows so that they outlive any worker or broker."""
