"""Names, seeds and room codes, read as people type them."""

import codecs
import json
import re
import string
import unicodedata
from collections.abc import Iterable, Iterator

from tilerace.characters import INVISIBLE
from tilerace.errors import InputError, quoted
from tilerace.links import CODE_ALPHABET, CODE_LENGTH, read_link

__all__ = [
    "CODE_ALPHABET",
    "CODE_LENGTH",
    "decode",
    "read_code",
    "read_json",
    "read_name",
    "read_seed",
]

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


def read_name(text: str) -> str:
    name = _normalised(_UNSAFE.sub("", text).strip(), _MAX_NAME)
    drawn = set(INVISIBLE.sub("", name)) - _EMPTY_SYMBOLS
    if all(unicodedata.category(char) in _UNSEEN_CATEGORIES for char in drawn):
        raise InputError(f"A name needs 1 to {_MAX_NAME} characters.", "name_length", max=_MAX_NAME)
    return name


def read_seed(text: str) -> str:
    seed = _normalised(text.strip(string.whitespace), _MAX_SEED)
    if not seed:
        raise InputError(f"A seed needs 1 to {_MAX_SEED} characters.", "seed_length", max=_MAX_SEED)
    if any(unicodedata.category(char) == "Cs" for char in seed):
        raise InputError("The seed is not valid Unicode text.", "encoding")
    return seed


def read_code(text: str) -> str:
    """Reads a room's code as it is typed, or from an invitation."""
    code = read_link(text).room
    if not code:
        message = f"{quoted(text)} is not a room code, which has {CODE_LENGTH} letters and digits."
        raise InputError(message, "code")
    return code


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
