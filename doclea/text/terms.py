"""Words and identifiers as search terms: split, folded and stemmed the same way everywhere."""

import re
import threading
import unicodedata
import zlib
from functools import lru_cache

import Stemmer

# Longer runs are hashes and encoded data, which nobody searches for by word.
MAX_WORD_LENGTH = 80

WORD = re.compile(r"[\w\u0300-\u036f]+")  # With the accents that macOS writes apart from their letters.
_WORD_BYTES = bytes(code if WORD.match(chr(code)) else ord(" ") for code in range(256))
_ASCII_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*|[0-9]+")
_UNSPACED = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af"
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")

_STOPWORD_TEXT = """
    a about also am an and any are as at be been being but by can could did do does doing done for from had has have
    he her here his how i if in into is it its just me might my no nor not of on or our ours please s shall she should
    so some such t than that the their them then there these they this those to us very was we were what whats when
    where whether which while who whom whose why will with would you your
"""
STOPWORDS = frozenset(_STOPWORD_TEXT.split())

_stemmers = threading.local()


def stem(word: str) -> str:
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer.Stemmer("english", 0)
    stemmed: str = _stemmers.english.stemWord(word)
    return stemmed


def split_identifier(word: str) -> list[str]:
    """`parseHTTPHeader_v2` gives `parse http header v2`. Scripts without spaces give pairs of characters."""
    if word.isascii():
        return [part.lower() for part in _ASCII_PART.findall(word)]
    parts: list[str] = []
    for index, run in enumerate(_UNSPACED_RUN.split(unicodedata.normalize("NFKC", word))):
        if index % 2:
            parts += [run[start : start + 2] for start in range(max(1, len(run) - 1))]
        else:
            spaced = "".join(
                f"_{b}" if a.islower() and b.isupper() else b for a, b in zip(f" {run}", run, strict=False)
            )
            parts += _without_accents(spaced.casefold()).replace("_", " ").split()
    return parts


def _without_accents(text: str) -> str:
    return "".join(char for char in unicodedata.normalize("NFD", text) if not unicodedata.combining(char))


@lru_cache(maxsize=100_000)
def word_terms(word: str) -> tuple[str, ...]:
    """The stems of a word's parts and, if it has several, the stem of the whole: `user_ids` gives `user id userid`."""
    if len(word) > MAX_WORD_LENGTH and word.isascii():
        return ()
    parts = split_identifier(word)
    found = [stem(part) for part in parts if part not in STOPWORDS]
    if len(parts) > 1 and not _UNSPACED_RUN.search(word):
        found.append(stem("".join(parts)))
    return tuple(found)


def terms(text: str) -> list[str]:
    """Every term of a text, in order and with repeats."""
    # A run of Chinese is one word however long it is, and the cache counts its entries, not their size.
    uncached = word_terms.__wrapped__
    words = WORD.findall(text)
    return [term for word in words for term in (word_terms(word) if len(word) <= MAX_WORD_LENGTH else uncached(word))]


def words_in(text: str) -> list[str]:
    """As `WORD.findall`, and several times faster on most code."""
    return text.encode().translate(_WORD_BYTES).decode().split() if text.isascii() else WORD.findall(text)


def term_hash(term: str) -> int:
    return zlib.crc32(term.encode("utf-8", "replace"))
