"""Names, seeds and room codes, read as people type them."""

import codecs
import re
import string
import unicodedata

from tilerace.errors import InputError, quoted

CODE_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
CODE_LENGTH = 6
_MAX_NAME = 24
_MAX_SEED = 64

# Controls, line separators and direction marks. Joiners and selectors stay: emoji need them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
_FILLERS = set("\u115f\u1160\u2800\u3164\uffa0")  # letters and symbols that are drawn as nothing
_CODE_FILLER = re.compile(r"[\s\-\u2010-\u2015\u2212]")
_LOOK_ALIKES = str.maketrans("OIL", "011")


def read_name(text: str) -> str:
    name = unicodedata.normalize("NFC", _UNSAFE.sub("", text)).strip()
    visible = any(unicodedata.category(char) not in ("Cf", "Zs") for char in set(name) - _FILLERS)
    if not visible or len(name) > _MAX_NAME:
        raise InputError(f"A name needs 1 to {_MAX_NAME} characters.", "name_length", max=_MAX_NAME)
    return name


def read_seed(text: str) -> str:
    seed = unicodedata.normalize("NFC", text).strip(string.whitespace)
    if not 1 <= len(seed) <= _MAX_SEED:
        raise InputError(f"A seed needs 1 to {_MAX_SEED} characters.", "seed_length", max=_MAX_SEED)
    if any(unicodedata.category(char) == "Cs" for char in seed):
        raise InputError("The seed is not valid Unicode text.", "encoding")
    return seed


def read_code(text: str) -> str:
    code = _CODE_FILLER.sub("", unicodedata.normalize("NFKC", text)).upper().translate(_LOOK_ALIKES)
    if len(code) != CODE_LENGTH or not set(code) <= set(CODE_ALPHABET):
        message = f"{quoted(text)} is not a room code, which has {CODE_LENGTH} letters and digits."
        raise InputError(message, "code")
    return code


def decode(data: bytes) -> str:
    """A file's text: UTF-8, or the UTF-16 that Windows shells write, with or without a BOM."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        message = f"This is not UTF-8 text (see byte {error.start}). Save it as UTF-8."
        raise InputError(message, "encoding") from None
