"""The errors that Clew raises on purpose. Their messages are written for the person at the keys."""

import errno


class ClewError(Exception):
    """A run failed for a reason that is not the user's fault."""


class UserError(ClewError):
    """The user's input or set-up is at fault. The message names the cause and the remedy."""


def is_disk_full(error: OSError) -> bool:
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def no_room(error: OSError, place: object) -> UserError:
    return UserError(
        f"There is no room to write {place}: {error.strerror}. "
        "Free some disk space, and run the command again."
    )
