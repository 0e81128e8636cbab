"""The number by which a text is known in the indexes and the cache of vectors."""

import hashlib


def text_key(text: str) -> int:
    """A signed 64-bit hash, as SQLite stores integers."""
    digest = hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
