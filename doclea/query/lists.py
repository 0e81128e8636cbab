"""Questions that may ask for a list of the project's routes or tables."""

import re

from doclea.query.filler import FILLER
from doclea.query.model import Listed
from doclea.text.terms import terms

# Not as a part of a name or a path.
_KINDS = re.compile(
    r"(?<![\w./])(?:(routes|endpoints)|(?:database |db |sql )?tables|(?:data|database|db) models)(?![\w/]|\.\w)", re.I
)
_ASKS_HOW = re.compile(r"(?:how(?! many)|why)\b", re.I)
_FRAME = re.compile(r"^list\b|\b(?:in )?the (?:database|db)\b", re.I)


def list_asked(question: str) -> Listed | None:
    if _ASKS_HOW.match(question) or not (found := _KINDS.search(question)):
        return None
    others = frozenset(terms(_FRAME.sub("", _KINDS.sub("", question)))) - FILLER
    return Listed("route" if found[1] else "table", others)
