"""Token counts, from tables that ship with the package: tiktoken would download its own at first use."""

import binascii
import gzip
import hashlib
import re
import threading
import zlib
from collections.abc import Callable
from functools import cache, partial
from importlib import resources
from typing import TYPE_CHECKING

from doclea.errors import DocleaError

if TYPE_CHECKING:
    from tiktoken import Encoding

# The hashes and the patterns are part of each encoding's definition, as tiktoken publishes it (see tables/LICENSE).
_HASHES = {
    "cl100k_base": "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
    "o200k_base": "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
}
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
_PATTERNS = {
    "cl100k_base": (
        r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+"
        r"| ?[^\s\p{L}\p{N}]++[\r\n]*+|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
    ),
    "o200k_base": (
        f"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}"
        r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    ),
}

# tiktoken's regex engine overflows its stack, and panics, on a run of a million spaces.
_MAX_STRETCH = 100_000
# No token spans the gap between a letter and a space, so counts taken on both sides of it add up exactly.
_UP_TO_LAST_GAP = re.compile(r".*[A-Za-z](?= )", re.DOTALL)
# Nor does one go on from the end of a line into a heading or a fence.
_BLOCK_START = re.compile(r"^(?=[#`])", re.MULTILINE)

_encodings: dict[str, "Encoding"] = {}
_loading = threading.Lock()


def count_tokens(text: str, tokenizer: str = "cl100k_base") -> int:
    """As tiktoken counts ordinary text. Only 100,000 characters without a word break may put it a token off."""
    encoding = _encodings.get(tokenizer) or _load(tokenizer)
    count = start = 0
    while len(text) - start > _MAX_STRETCH:
        stretch = _UP_TO_LAST_GAP.match(text, start, start + _MAX_STRETCH)
        end = stretch.end() if stretch else start + _MAX_STRETCH
        count += len(encoding.encode_ordinary(text[start:end]))
        start = end
    return count + len(encoding.encode_ordinary(text[start:]))


def tokens_at_most(text: str, limit: int, tokenizer: str) -> int:
    """A number that is within the limit exactly if the tokens are. A token has a byte, so short text needs no table."""
    size = len(text.encode("utf-8", "surrogatepass"))
    return size if size <= limit else count_tokens(text, tokenizer)


def remembering_counter(tokenizer: str) -> Callable[[str], int]:
    """As `count_tokens`, for Markdown that is counted again and again in other arrangements."""
    count = cache(partial(count_tokens, tokenizer=tokenizer))
    return lambda text: sum(map(count, _BLOCK_START.split(text)))


def _load(name: str) -> "Encoding":
    from tiktoken import Encoding

    if name not in _HASHES:
        raise DocleaError(f"There is no tokenizer {name!r}; use {' or '.join(_HASHES)}.")
    with _loading:
        if name not in _encodings:
            packed = (resources.files("doclea.budget") / "tables" / f"{name}.tiktoken.gz").read_bytes()
            ranks = read_table(name, packed)
            _encodings[name] = Encoding(name, pat_str=_PATTERNS[name], mergeable_ranks=ranks, special_tokens={})
            ranks.clear()  # The native side has its own copy, and this one is 10 MB.
        return _encodings[name]


def read_table(name: str, packed: bytes) -> dict[bytes, int]:
    """Each token's rank. A line holds a token in base 64 and its rank, which is the line's number."""
    try:
        table = gzip.decompress(packed)
    except (OSError, EOFError, zlib.error):
        table = b""
    if hashlib.sha256(table).hexdigest() != _HASHES[name]:
        raise DocleaError(f"The token table {name} is damaged; reinstall Doclea.")
    tokens = table.split()[::2]
    return dict(zip(map(binascii.a2b_base64, tokens), range(len(tokens)), strict=True))
