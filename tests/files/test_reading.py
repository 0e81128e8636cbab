import pytest

from doclea.files.reading import UnreadableError, decode
from doclea.memory.files.encoding import with_text

SAVED = [
    ("shift_jis", "---\ntitle: 認証の方針\n---\nトークンは毎回検証する。\n"),
    ("gbk", "# 验证用户的令牌\ndef check(): ...\n"),
    ("cp1251", "# coding: cp1251\n# Привет\n"),
    ("cp1251", "Ключи лежат в сейфе.\n"),
    ("cp1252", 'def größe():\n    """Größe"""\n'),
    ("utf-8", '<meta charset="iso-8859-1"> é 日本\n'),
    ("utf-8", "x = 1\n" * 40_000 + "é\n"),
    ("utf-8", "a \x1b[31m\n"),
    ("utf-8", "a +AGE- b +ZeVnLIqe- c\n"),
    ("utf-8-sig", "é\n"),
    ("utf-16", "def f(): pass\n"),
    ("utf-16-be", "def f(): pass\n"),
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("encoding", "text"), SAVED, ids=[encoding for encoding, _ in SAVED])
def test_a_file_is_read_and_written_back_as_it_was_saved(encoding, text, line_end):
    data = text.replace("\n", line_end).encode(encoding)
    assert decode(data) == text
    assert with_text(data, f"{text}tag\n") == f"{text}tag\n".replace("\n", line_end).encode(encoding)


def test_an_ascii_file_takes_any_text_as_utf_8():
    assert with_text(b"cafe\n", "café\n") == "café\n".encode()


def test_a_binary_file_is_refused():
    with pytest.raises(UnreadableError, match="binary"):
        decode(bytes(range(256)) * 4)
