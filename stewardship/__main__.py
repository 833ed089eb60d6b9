"""The entry point of `python -m stewardship`."""

from stewardship.cli import main

main()
