class SetupError(Exception):
    """A file, device or option that the user chose cannot be used. The message says which, and what to do."""
