"""The characters that keyboards, chats and editors put in text without anyone asking."""

import re
import unicodedata

# Unicode's Default_Ignorable_Code_Point, a property that `unicodedata` does not give.
INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# Every kind of hyphen and dash, and the minus sign.
_DASH = re.compile("[\u2010-\u2015\u2212]")


def plain(text: str) -> str:
    """Text with nothing invisible, one kind of dash, and ASCII for full-width forms."""
    if text.isascii():
        return text
    # One character at a time, because normalising a run of combining marks takes quadratic time.
    forms = {ord(char): unicodedata.normalize("NFKC", char) for char in set(text)}
    return _DASH.sub("-", INVISIBLE.sub("", text.translate(forms)))
