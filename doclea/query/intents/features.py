"""What the model of intent sees of a question. After a change here or in the vocabulary, fit the model again."""

import re
from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import NamedTuple

from doclea.query.filler import FILLER
from doclea.query.intents.vocabulary import GRAMMAR, NAME, kind_of, respelled
from doclea.query.names import name_spans, without_names
from doclea.text.terms import split_identifier, stem, terms

# A question shows its intent at its start.
_QUESTION_CHARACTERS = 300
# Beyond these counts, more words say nothing more about the intent.
_MANY_WORDS, _MANY_GRAMMAR_WORDS, _MANY_NEW_TERMS = 12, 4, 4

_WORD = re.compile(rf"[$@#]?[^\W_]++(?:-[a-z]++)*+|[{NAME}?!,.:;]")
_PREAMBLE = re.compile(
    r"^(?:(?:so|and|also|but|now|then|please),? |(?:can|could|would) you "
    r"|(?:do you know|tell me|i wonder) (?=wh|how))++",
    re.IGNORECASE,
)
_SPELLED_OUT = {
    r"\b(what|where|who|how|why|there|that|it(?='))'?s\b": r"\1 is",
    r"\b(?:can'?t|cannot|won'?t)\b": "can not",
    r"\b(do|does|did|is|are|was|were|has|have|had|could|should|would)n'?t\b": r"\1 not",
    r"'m\b": " am",
    r"'(?:d|s|re|ve|ll)\b": "",
    r"\bhow come\b": "why",
    r"^(what .*? )(?:in |over |since )?(?:yesterday|(?:the )?(?:last|past|this) (?:week|month))\W*$": r"\1lately",
}
_GENERAL_KINDS = frozenset({"WHOLE", "SHAPE", "MAIN", "RECENT"})
_OPENS_A_CLAUSE = frozenset({"WH", "WHERE", "WHY", "HOW", "LOOK", "EXPLAIN"})


class Word(NamedTuple):
    written: str
    plain: str
    """In lower case, with slips mended. A symbol or path is `NAME`, which keeps `whyDidYouRender` from asking why."""


def plain(words: list[Word]) -> list[str]:
    return [word.plain for word in words]


def words_of(text: str, own_names: Collection[str] = ()) -> list[Word]:
    """`own_names` are what the project calls itself, in lower case. They are read as "this project"."""
    text = " ".join(text[:_QUESTION_CHARACTERS].replace(NAME, " ").replace("’", "'").split())
    for short, long in _SPELLED_OUT.items():
        text = re.sub(short, long, text, flags=re.IGNORECASE)
    text = _PREAMBLE.sub("", text).rstrip("?.! ")
    names = (text[start:end] for start, end in name_spans(text))
    words = []
    for word in _WORD.findall(without_names(text, NAME)):
        if word == NAME:
            words.append(Word(next(names), NAME))
        elif word.lower() in own_names:
            words += [Word("this", "this"), Word(word, "project")]
        elif not word.isascii() and len(parts := split_identifier(word)) > 1:
            words += map(Word, parts, parts)
        else:
            words.append(Word(word, respelled(word.lower())))
    return words


def clauses_of(words: list[Word]) -> list[list[Word]]:
    """The sentences, and the questions that "and" or a comma joins. An opening "if ...," stays with its question."""
    clauses: list[list[Word]] = [[]]
    for word, following in pairwise([*words, Word("", "")]):
        is_condition = any(kind_of(first.plain) == "WHEN" for first in clauses[-1][:1])
        joins = word.plain in ("and", ",", "also", "then") and kind_of(following.plain) in _OPENS_A_CLAUSE
        if word.plain in "?!.;" or (joins and not is_condition):
            clauses.append([])
        elif clauses[-1] or word.plain not in (",", "and", "also", "so", "please"):
            clauses[-1].append(word)
    return [clause for clause in clauses if clause]


def word_features(words: list[Word], at: int, relation: str) -> set[str]:
    """A word and its neighbours, which tell whether it frames a question about the call graph or is its subject."""
    far_left, left, word, right, far_right = ["^", "^", *map(stem, plain(words)), "$", "$"][at : at + 5]
    seen = [f"is {word}", f"after {left}", f"before {right}", f"between {left} {right}"]
    seen += [f"after {far_left} {left}", f"before {right} {far_right}", f"{left} is {word}", f"is {word} {right}"]
    shape = f"kind {kind_of(words[at].plain)}", f"capital {at > 0 and words[at].written.istitle()}"
    return {*shape, *seen, *(f"{relation} {feature}" for feature in seen)}


def features_of(words: list[str]) -> set[str]:
    """The words at four levels of detail, alone and in pairs; the opening with each later kind; and the length."""
    kinds = [kind_of(word) for word in words]
    outline = [word if word in GRAMMAR else kind for word, kind in zip(words, kinds, strict=True)]
    grammar_words = sum(word in GRAMMAR and word != NAME for word in words)
    return {
        *_singles_and_pairs("word", [stem(word) for word in words]),
        *_singles_and_pairs("outline", outline),
        *_singles_and_pairs("kind", [kind for kind in kinds if kind != "_"]),
        *_singles_and_pairs("form", [GRAMMAR.get(word) or _ending(word) for word in words]),
        *(f"opening {outline[0]} {kind}" for kind in kinds[1:]),
        f"length {min(len(words), _MANY_WORDS) // 2}",
        f"grammar {min(grammar_words, _MANY_GRAMMAR_WORDS)}",
    }


def topic_terms(words: list[str]) -> set[str]:
    """The terms that a question about the whole project, or about a named symbol, could do without."""
    topics = (word for word in words if word not in GRAMMAR and kind_of(word) not in _GENERAL_KINDS)
    return set(terms(" ".join(topics))) - FILLER


def novelty_features(topics: set[str], known: Mapping[str, Collection[str]]) -> set[str]:
    """How many of a clause's terms the examples of each intent lack. Such a question is mostly made of set phrases."""
    return {f"new to {intent} {min(len(topics.difference(each)), _MANY_NEW_TERMS)}" for intent, each in known.items()}


def _singles_and_pairs(level: str, items: list[str]) -> list[str]:
    pairs = (f"{first} {second}" for first, second in pairwise(["^", *items, "$"]))
    return [f"{level} {item}" for item in (*items, *pairs)]


def _ending(word: str) -> str:
    """Tells "retrying uploads", which describes, from "retry uploads", which orders."""
    return "-" + next((end for end in ("ed", "ing", "s") if word.endswith(end) and not word.endswith("ss")), "")
