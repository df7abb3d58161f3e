"""One spelling for text that can be typed in many."""

import re

from tilerace.characters import plain

_CODE_MARKS = re.compile(r"```[a-z]*$|`", re.MULTILINE)  # from a chat


def folded(text: str) -> str:
    """Plain text in lower case, with one kind of line break and no Markdown code marks."""
    return _CODE_MARKS.sub("", "\n".join(plain(text).lower().splitlines()))
