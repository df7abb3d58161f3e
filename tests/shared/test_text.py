import pytest

from tilerace import InputError
from tilerace.text import decode, read_code, read_name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("  Ana\n", "Ana"),
        ("Rene\u0301", "René"),
        ("\x1b[31mred\x00", "[31mred"),
        ("\u202eevil\u2066", "evil"),
        ("👨\u200d👩\u200d👧 ❤\ufe0f", "👨\u200d👩\u200d👧 ❤\ufe0f"),
        ("<img src=x>", "<img src=x>"),
        ("华" * 24, "华" * 24),
    ],
)
def test_names_are_cleaned_and_otherwise_kept(text, name):
    assert read_name(text) == name


@pytest.mark.parametrize("text", ["", "  ", "\x07\u202e", "\u200b", "\u3164", "a" * 25])
def test_a_name_has_1_to_24_characters(text):
    with pytest.raises(InputError, match="1 to 24"):
        read_name(text)


@pytest.mark.parametrize("text", ["K01F1M", "koifLm", " k0 1-f1–m ", "Ｋ０１Ｆ１ｍ"])
def test_codes_as_people_type_them(text):
    assert read_code(text) == "K01F1M"


@pytest.mark.parametrize("text", ["", "K01F1", "K01F1MM", "K01F1U", "K01F1*"])
def test_a_wrong_code_is_refused(text):
    with pytest.raises(InputError, match="not a room code"):
        read_code(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_as_editors_save_them(encoding):
    assert decode("华 1".encode(encoding)) == "华 1"


def test_another_encoding_is_named_as_the_cause():
    with pytest.raises(InputError, match="not UTF-8"):
        decode("华".encode("gbk"))
