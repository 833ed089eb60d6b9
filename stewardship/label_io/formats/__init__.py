"""The shapes of labelled sets. `table.py` lists them."""
