"""Erase a record, archive or delete a campaign, and delete the files and rows that nothing needs."""
