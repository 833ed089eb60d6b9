"""The one error that bad input raises."""


class InputError(ValueError):
    """A fault in a file or a rule set, with a message that names the cause for whoever supplied it."""
