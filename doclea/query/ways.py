"""Questions that ask for the way from some code or a control to the database."""

import re
from dataclasses import replace

from doclea.query.model import Query, Way
from doclea.text.controls import plain
from doclea.text.terms import terms

_DATABASE = frozenset(terms("database db sql"))
_CONTROLS = frozenset(terms("click press tap button submit form"))
# These would find every listener and every migration. A form, though, is the code that is asked about.
_FRAMING = _DATABASE | frozenset(terms("trace click press tap button"))
# Otherwise they may be the subject, as in "how does the button keep its focus?".
_IS_FRAMED = re.compile(r"^(?:trace|follow)\b|\b(?:I|we|you|they|someone|users?|when|after) (?:click|press|tap)", re.I)


def with_way(query: Query) -> Query:
    """If it asks for one, the words that only say so are not searched for."""
    to_database, from_control = (not words.isdisjoint(query.terms) for words in (_DATABASE, _CONTROLS))
    if query.intents.isdisjoint(("flow", "path")) or not (to_database or (from_control and not query.relations)):
        return query
    kept = {term: weight for term, weight in query.terms.items() if term not in _FRAMING}
    subject = {term: weight / 2 for term, weight in query.keywords.terms.items()}
    subject |= {term: weight for term, weight in kept.items() if weight >= 1 and term not in _CONTROLS}
    query = replace(query, way=Way(from_control, to_database, subject, plain(query.text)))
    if not _IS_FRAMED.search(query.text) or not any(weight >= 1 for weight in kept.values()):
        return query
    summary = " ".join(word for word in query.summary.split() if _FRAMING.isdisjoint(terms(word)))
    names = {name: surety for name, surety in query.names.items() if surety >= 1 or set(terms(name[-1])) - _FRAMING}
    return replace(query, terms=kept, summary=summary, names=names)
