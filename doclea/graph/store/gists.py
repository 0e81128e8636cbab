"""What is embedded of a passage. The model knows English and not code, so it gets the passage's words as words."""

import re
from collections.abc import Iterable
from functools import lru_cache
from posixpath import splitext

from doclea.graph.model import Symbol
from doclea.text.terms import STOPWORDS, split_identifier, words_in

# Comments and messages keep their word order, which the model makes use of.
_PROSE = re.compile(
    r"[A-Za-z](?<![\w'].)[a-z']{0,24}+[,.]?+ (?:[A-Za-z][a-z']{0,24}+[,.]?+ ){2,39}[A-Za-z][a-z']{0,24}"
)
# Embedding time grows with length, and a passage says what matters first.
_PROSE_WORDS, _WORDS = 40, 56
_READ_CHARACTERS = 2500
_DOCSTRING_CHARACTERS = 300
_VOCABULARY_WORD = re.compile(r"\b[a-z]{3,16}\b")


def gist(path: str, unit: Symbol, is_symbol: bool, docstring: str, body: str) -> str:
    """The passage's place and name, its sentences, and each identifier that adds a word, split into its words."""
    place = " ".join(splitext(path)[0].split("/")[-2:])
    head = dict.fromkeys(_words(f"{place} {unit.qualified_name}" if is_symbol else place))
    body = body[:_READ_CHARACTERS]
    sentences = (
        " ".join(docstring[:_DOCSTRING_CHARACTERS].split("\n\n")[0].strip(" \"'").split()),
        *_PROSE.findall(body),
    )
    prose = ". ".join(dict.fromkeys(filter(None, sentences))).split()[:_PROSE_WORDS]
    said = {*head, *_words(" ".join(prose))}
    rest: list[str] = []
    for identifier in dict.fromkeys(words_in(body)):
        if len(identifier) > 2 and not said.issuperset(parts := _parts(identifier[:60])):
            rest += parts
            said.update(parts)
    return f"{' '.join(head)}: {' '.join(prose)}{'. ' * bool(prose)}{' '.join(rest[: _WORDS - len(prose)])}"


def vocabulary_of(gists: Iterable[str]) -> str:
    return " ".join(sorted(set(_VOCABULARY_WORD.findall(" ".join(gists))) - STOPWORDS))


def _words(text: str) -> list[str]:
    return [part for word in dict.fromkeys(words_in(text)) for part in _parts(word[:60])]


@lru_cache(maxsize=100_000)
def _parts(word: str) -> list[str]:
    return [part for part in split_identifier(word) if len(part) > 1 and not part.isdigit() and part not in STOPWORDS]
