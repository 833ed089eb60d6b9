"""The formats of files of labels. `table.py` lists them."""
