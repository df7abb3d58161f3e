"""Text as people type and save it: its characters, names and seeds, and the bytes of files."""

import codecs
import json
import re
import string
import unicodedata
from collections.abc import Iterable, Iterator

from tilerace.errors import InputError

# Unicode's Default_Ignorable_Code_Point, a property that `unicodedata` does not give.
_INVISIBLE = re.compile(
    "[\u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)
# Every kind of hyphen and dash, and the minus sign.
_DASH = re.compile("[\u2010-\u2015\u2212]")

_CODE_MARKS = re.compile(r"```[a-z]*$|`", re.MULTILINE)  # from a chat

_MAX_NAME = 24
_MAX_SEED = 64
# Normalising a run of combining marks takes quadratic time, so longer text is refused before it.
# It joins at most four characters into one, so what is refused could never have fitted.
_MAX_UNNORMALISED = 4 * _MAX_SEED

# Controls, line separators and direction marks. Joiners and selectors stay: emoji need them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
# Symbols whose picture is empty: the blank of Braille, the null notehead, an object's placeholder.
_EMPTY_SYMBOLS = set("\u2800\U0001d159\ufffc")
# Formatting, spaces, and marks, which show only on another character.
_UNSEEN_CATEGORIES = ("Cf", "Zs", "Mn", "Me")
_OPENING_FENCE = re.compile(rb"\s*(?:```\w*)?")


def plain(text: str) -> str:
    """Text with nothing invisible, one kind of dash, and ASCII for full-width forms."""
    if text.isascii():
        return text
    # One character at a time, because normalising a run of combining marks takes quadratic time.
    forms = {ord(char): unicodedata.normalize("NFKC", char) for char in set(text)}
    return _DASH.sub("-", _INVISIBLE.sub("", text.translate(forms)))


def folded(text: str) -> str:
    """Plain text in lower case, with one kind of line break and no Markdown code marks."""
    return _CODE_MARKS.sub("", "\n".join(plain(text).lower().splitlines()))


def read_name(text: str, most: int = _MAX_NAME) -> str:
    name = _normalised(_UNSAFE.sub("", text).strip(), most)
    drawn = set(_INVISIBLE.sub("", name)) - _EMPTY_SYMBOLS
    if all(unicodedata.category(char) in _UNSEEN_CATEGORIES for char in drawn):
        raise InputError(f"A name needs 1 to {most} characters.", "name_length", max=most)
    return name


def read_seed(text: str) -> str:
    seed = _normalised(text.strip(string.whitespace), _MAX_SEED)
    if not seed:
        raise InputError(f"A seed needs 1 to {_MAX_SEED} characters.", "seed_length", max=_MAX_SEED)
    if any(unicodedata.category(char) == "Cs" for char in seed):
        raise InputError("The seed is not valid Unicode text.", "encoding")
    return seed


def decode(data: bytes) -> str:
    """A file's text, in UTF-8, UTF-16 or UTF-32.

    Without a BOM the last two are told by their first character, which must be Latin. A detector
    that guesses by statistics would know more encodings, but takes some short UTF-8 for them.
    """
    return "".join(_decoded([data]))


def read_json(chunks: Iterable[bytes], most_mib: int, most_values: int) -> bytes:
    """A JSON file as UTF-8, without the Markdown fence that it may have been copied with.

    It stops reading at either bound. Bytes alone would not bound the memory that parsing takes,
    since a value of two bytes can become an object of fifty.
    """

    def bounded() -> Iterator[bytes]:
        size = 0
        for chunk in chunks:
            if (size := size + len(chunk)) > most_mib << 20:
                raise InputError(f"The file is too large: over {most_mib} MiB.")
            yield chunk

    data, commas = bytearray(), 0
    for text in _decoded(bounded()):
        if (commas := commas + text.count(",")) > most_values:
            raise InputError(f"The file is too large: over {most_values:,} values.")
        data += text.encode()
    if fence := _OPENING_FENCE.match(data):
        del data[: fence.end()]
    if not (data := data.rstrip(b"`" + string.whitespace.encode())):
        raise InputError("The file is empty.")
    return bytes(data)


def _decoded(chunks: Iterable[bytes]) -> Iterator[str]:
    """The first chunk tells the encoding, so it must have the file's first four bytes."""
    chunks = iter(chunks)
    chunk, size = next(chunks, b""), 0
    decoder = codecs.getincrementaldecoder(json.detect_encoding(chunk))()
    try:
        while chunk:
            size += len(chunk)
            yield decoder.decode(chunk)
            chunk = next(chunks, b"")
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        at = size - len(error.object) + error.start
        message = f"This is not UTF-8 text (see byte {at}). Save it as UTF-8."
        raise InputError(message, "encoding") from None


def _normalised(text: str, longest: int) -> str:
    """The text in NFC, or nothing if that has more than `longest` characters."""
    if len(text) > _MAX_UNNORMALISED:
        return ""
    text = unicodedata.normalize("NFC", text)
    return text if len(text) <= longest else ""
