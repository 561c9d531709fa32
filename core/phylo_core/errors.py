"""The errors that callers are meant to catch."""


class PhyloError(Exception):
    """Something the user can put right. The message is written for them and names the cause."""


class LostFileError(PhyloError):
    """A file has changed or gone since it was read."""


class CancelledError(PhyloError):
    """The caller asked for the work to stop."""
