"""The room or race that a link, a code or a whole chat message names.

The page has the same reader. `tests/vectors/links.json` holds the two to the same answers.
"""

import re
from dataclasses import dataclass
from urllib.parse import unquote_plus

from tilerace.errors import InputError, quoted
from tilerace.text import plain

CODE_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
CODE_LENGTH = 6
MAX_LINK_TEXT = 2_048

_CODE = re.compile(f"[{CODE_ALPHABET}]{{{CODE_LENGTH}}}")
_LOOK_ALIKES = str.maketrans("OIL", "011")
_FLAGS = re.ASCII | re.IGNORECASE
# A semicolon comes before the name where HTML has turned `&` into `&amp;`.
_ROOM = re.compile(r"[?&;]room=([^&#]*)", _FLAGS)
_REPLAY = re.compile(r"(?:[?&;]replay=|/api/races/)([0-9a-z]+)", _FLAGS)
_CHALLENGE = re.compile(r"[?&;]challenge=([0-9a-z]+)", _FLAGS)
_FIRST_WORD = re.compile(rf"(?:[0-9a-z]-?){{{CODE_LENGTH}}}(?![0-9a-z])", _FLAGS)
_TRIMMED = re.compile(r"[0-9a-z](?:.*[0-9a-z])?", _FLAGS | re.DOTALL)
# Hosts, file names and other parameters are single words, so that no part of one is a code.
_WORD = re.compile(r"(?://|=)?[0-9a-z]+(?:[._-][0-9a-z]+)*", _FLAGS)
_SPACED_CODE = r"([0-9a-z]{3}[\s.-]?[0-9a-z]{3})(?![0-9a-z])"
_LABELLED = re.compile(rf"(?:\broom|\bcode|房间号?)[\s:#=]+{_SPACED_CODE}", _FLAGS)
# After "is" may come any word, as in "the room is locked", so a code needs a digit or capitals.
_ANNOUNCED = re.compile(rf"\b(?:room|code)\s+is[\s:#]+{_SPACED_CODE}", _FLAGS)
_DIGIT_OR_CAPITALS = re.compile(r"[0-9]|[A-Z]{3}")
_DOTTED = re.compile(r"(?![a-z.]+$)[0-9A-Za-z]{3}\.[0-9A-Za-z]{3}")  # but not a host, like bbc.com
_LETTERS_AND_DIGITS = re.compile(r"(?=.*\d)(?=.*[a-z])[0-9a-z]{6}", _FLAGS)


@dataclass(frozen=True, slots=True)
class Link:
    """A room's code and records' ids, each None if the text does not name one."""

    room: str | None = None
    replay: str | None = None
    challenge: str | None = None


def read_link(text: str) -> Link:
    """Reads the `room`, `replay` and `challenge` of a link, whatever is written around it.

    Text with none of those names a room if it is a typed code, or has one word that is surely a
    code. An id may have any length: the server knows which ones exist.
    """
    require_short(text)
    text = plain(unquote_plus(text))
    replay, challenge = _record_id(_REPLAY, text), _record_id(_CHALLENGE, text)
    if room := _ROOM.search(text):
        word = _FIRST_WORD.match(room[1])
        return Link(_typed_code(word[0] if word else room[1]), replay, challenge)
    if replay or challenge:
        return Link(None, replay, challenge)
    return Link(_typed_code(text) or _code_in_sentence(text))


def read_code(text: str) -> str:
    """Reads a room's code as it is typed, or from an invitation."""
    code = read_link(text).room
    if not code:
        message = f"{quoted(text)} is not a room code, which has {CODE_LENGTH} letters and digits."
        raise InputError(message, "code")
    return code


def require_short(text: str) -> None:
    if len(text) > MAX_LINK_TEXT:
        message = f"This is too long for a link or a room code: over {MAX_LINK_TEXT:,} characters."
        raise InputError(message, "code")


def _record_id(pattern: re.Pattern[str], text: str) -> str | None:
    match = pattern.search(text)
    return match[1].lower() if match else None


def _typed_code(text: str) -> str | None:
    """A code in any case and spacing, with no other ASCII letter or digit around it."""
    trimmed = _TRIMMED.search(text)
    if not trimmed:
        return None
    spacing = r"\." if _DOTTED.fullmatch(trimmed[0]) else r"[\s-]"
    code = re.sub(spacing, "", trimmed[0]).upper().translate(_LOOK_ALIKES)
    return code if _CODE.fullmatch(code) else None


def _code_in_sentence(text: str) -> str | None:
    """Capitals, a label or a digit tell a code from a sentence's other words, such as `thanks`."""
    words = _WORD.findall(text)
    for found in (
        filter(_CODE.fullmatch, words),
        _LABELLED.findall(text),
        filter(_LETTERS_AND_DIGITS.fullmatch, words),
        filter(_DIGIT_OR_CAPITALS.search, _ANNOUNCED.findall(text)),
    ):
        if codes := set(filter(None, map(_typed_code, found))):
            return codes.pop() if len(codes) == 1 else None
    return None
