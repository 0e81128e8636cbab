"""Questions that may ask for a list: of routes, tables, a table's columns, environment variables or a kind of file."""

import re

from doclea.query.filler import FILLER
from doclea.query.model import Listed
from doclea.text.terms import terms

# Not as a part of a name or a path.
_KINDS = re.compile(
    r"(?<![\w./])(?:(routes|endpoints)|(?:database |db |sql )?tables|(?:data|database|db) models)(?![\w/]|\.\w)", re.I
)
_COLUMNS, _OF_A_TABLE = re.compile(r"\b(?:columns|fields)\b", re.I), re.compile(r"\b(?:table|model)\b", re.I)
_ALL_OF_A_KIND = re.compile(
    r"(?:list (?:all )?(?:the |our )?([a-z ]+)|wh(?:ich|at) ([a-z ]+) (?:are there|exist|do (?:we|you|I) have))\W*",
    re.I,
)
_VARIABLES = re.compile(r"\benv(?:ironment)? var(?:iable)?s\b", re.I)
_OF_ANY_VARIABLE = frozenset(terms("set read support"))
# Names tell which things are about something, and never which are not.
_ASKS_MORE = re.compile(r"^(?:how(?! many)|why)\b|\b(?:no|not|never|without|except)\b|n['’]t\b", re.I)
_OF_A_TOPIC = re.compile(r"\b(?:for|about|under|of|on|in|related to)\b", re.I)
_FRAME = re.compile(r"^list\b|\bthe (?:database|db)\b|\b(?:this|the|our) (?:app|application|project|repo\w*)\b", re.I)


def list_asked(question: str) -> Listed | None:
    if _ASKS_MORE.search(question):
        return None
    if found := _KINDS.search(question):
        # "Routes for admins" are told by their names, and "routes that are for admins only" may not be.
        claim = _terms(_OF_A_TOPIC.split(question[found.end() :])[0])
        return Listed("route" if found[1] else "table", _terms(_KINDS.sub("", question)), is_sure=not claim)
    if _VARIABLES.search(question):
        return Listed("variable", _terms(_VARIABLES.sub("", question)) - _OF_ANY_VARIABLE)
    if _COLUMNS.search(question) and _OF_A_TABLE.search(question):
        return Listed("column", _terms(_OF_A_TABLE.sub("", _COLUMNS.sub("", question.replace("the ", "")))))
    if found := _ALL_OF_A_KIND.fullmatch(question):
        others, _, kind = (found[1] or found[2]).rpartition(" ")
        return Listed("file", _terms(others), " ".join(terms(kind)), is_sure=not found[1])
    return None


def _terms(text: str) -> frozenset[str]:
    return frozenset(terms(_FRAME.sub("", text))) - FILLER
