"""The exceptions that cross the package's layers."""


class MshiError(Exception):
    """A problem that the user can fix, told in one sentence."""


class Cancelled(Exception):  # noqa: N818  (not an error: the user asked for it)
    """Unwinds a job whose cancel hook answered yes."""
