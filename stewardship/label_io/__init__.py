"""Import and export files of labels."""
