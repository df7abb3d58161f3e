"""The ways in which input can be wrong, and how text and counts are put in a message."""

import re

# What Python does not call printable, though names need it: the joiners within words and emoji,
# the tags that make a region's flag, and emoji that are newer than its tables.
_HARMLESS = re.compile("[\u200c\u200d\U000e0020-\U000e007f\U0001f000-\U0001faff]")


class InputError(ValueError):
    """Input that cannot be used.

    The message names the cause in English. `reason` and `details` say the same to a program,
    so that a page can put it in another language.
    """

    def __init__(self, message: str, reason: str = "invalid", **details: str | int) -> None:
        super().__init__(message)
        self.reason = reason
        self.details = details


class IllegalMove(InputError):
    """A letter with no tile to move. `index` is its position among the letters played."""

    def __init__(self, message: str, index: int = 0) -> None:
        super().__init__(message, "illegal_move")
        self.index = index


def quoted(text: str) -> str:
    """Someone's text, cut short and escaped, so that it is safe in a one-line message."""
    return repr(text if len(text) <= 24 else text[:24] + "…")


def printable(text: str) -> str:
    """Text on one line, with nothing in it that a terminal would obey."""
    return "".join(char if char.isprintable() or _HARMLESS.match(char) else " " for char in text)


def number_of(count: float, unit: str) -> str:
    """A count for a message, such as "1 room" or "2,000 rooms"."""
    return f"{count:,.15g} {unit}{'' if count == 1 else 's'}"
