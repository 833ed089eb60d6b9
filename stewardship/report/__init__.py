"""The report on a campaign's data: its stored counts, keeping them true, and the entities behind each figure."""
