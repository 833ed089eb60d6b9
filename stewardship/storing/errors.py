class StorageError(OSError):
    """A file cannot be written or read. The message is the reason, fit to be shown to any user."""


class UnreadableFile(StorageError):
    """The storage answers, but the file is missing, damaged or too new, so trying again cannot help."""
