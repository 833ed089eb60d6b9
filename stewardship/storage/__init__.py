"""Move data frames into and out of the database and the file storage."""
