import unicodedata

import pytest

from tilerace import InputError
from tilerace.errors import printable
from tilerace.links import read_code
from tilerace.text import decode, read_json, read_name, read_seed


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


@pytest.mark.parametrize(
    "text",
    ["\ufe0f", "\u034f", "\u180b \u17b4", "\U000e0100", "\u2800", "\U0001d159", "\u0301\u20dd"],
    ids=ascii,
)
def test_a_name_that_draws_nothing_is_refused(text):
    with pytest.raises(InputError, match="1 to 24"):
        read_name(text)


@pytest.mark.parametrize(("read", "longest"), [(read_name, 24), (read_seed, 64)])
def test_length_is_counted_after_trimming_and_normalising(read, longest):
    letter = "\u1f82"  # four characters when it is decomposed, which is the most that any has
    assert read(" " * 9000 + unicodedata.normalize("NFD", letter * longest)) == letter * longest
    with pytest.raises(InputError, match=f"1 to {longest}"):
        read(letter * (longest + 1))


@pytest.mark.parametrize("read", [read_name, read_seed, read_code])
def test_far_too_long_text_is_refused_before_it_is_normalised(read, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(InputError, match="characters"):
        patch.delattr(unicodedata, "normalize")
        read("a" + "\u0301\u0316" * 4000)


@pytest.mark.parametrize("text", ["K01F1M", "koifLm", " k0 1-f1–m ", "Ｋ０１Ｆ１ｍ"])
def test_codes_as_people_type_them(text):
    assert read_code(text) == "K01F1M"


@pytest.mark.parametrize("text", ["", "K01F1", "K01F1MM", "K01F1U", "K01F1*"])
def test_a_wrong_code_is_refused(text):
    with pytest.raises(InputError, match="not a room code"):
        read_code(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("text", ["1 2 3/0 4 5/7 8 6", '{"name":"小明"}', "\ufeff华 1"], ids=ascii)
def test_files_are_read_as_editors_save_them(text, encoding):
    assert decode(text.encode(encoding)) == text.removeprefix("\ufeff")


def test_json_may_have_been_copied_with_its_fence():
    fenced = b'\n```json\r\n{"a": "`"}\r\n```\r\n'
    assert read_json([fenced], 1, 1).strip() == b'{"a": "`"}'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_character_may_be_split_between_two_chunks(encoding):
    data = '["小明😀"]'.encode(encoding)
    for at in range(4, len(data)):
        assert read_json([data[:at], data[at:]], 1, 1) == '["小明😀"]'.encode()


def test_another_encoding_is_named_as_the_cause():
    with pytest.raises(InputError, match="not UTF-8"):
        decode("华".encode("gbk"))


def test_a_terminal_gets_a_name_whole_and_nothing_that_it_would_obey():
    scotland = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
    for name in (scotland, "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627", "Bo \U0001fa77"):
        assert printable(name) == name
    assert printable("a\x1b[2J\n\x9b\u202eb") == "a [2J   b"
