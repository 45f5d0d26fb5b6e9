"""How long-running work tells its caller where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with the stage's name, the units done, and the total where that is known."""
NOTICE = "Notice: "


def silent(stage: str, done: int, total: int | None) -> None:
    """Report nothing."""


def notify(progress: Progress, text: str) -> None:
    """Tell of something that the user should still see when the work is done."""
    progress(NOTICE + text, 1, 1)
