"""What a draft would do to the campaign's records, for the panel beside each step of the editor."""
