"""The lines that put a text on the screen: those that hold it, and those that ask a catalog of translations for it."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import filterfalse, islice

from doclea.files.locales import is_catalog, is_source_catalog
from doclea.files.roles import Role, is_prose
from doclea.graph.extract.listings import stem_of
from doclea.graph.relations.holders import Holder
from doclea.graph.relations.keys import KeyUses, key_uses, keys_in
from doclea.graph.relations.occurrences import role_in
from doclea.graph.store.code_graph import CodeGraph
from doclea.graph.store.words import TextFiles

_WORD = re.compile(r"\w+", re.ASCII)
_APOSTROPHE = r"(?:\\?'|’)"
_PLACEHOLDER = r"%[ds]|:\w+|[#$%]?\{\{?[^{}\n]{0,40}\}\}?"
_TRANSLATES = r"(?:\b(?i:tc?|__|trans\w*|i18n\w*|\w*message|localize)[(= ]\s*|#)"
_WORDS_LOOKED_UP, _KEYS_FOLLOWED, _LONGEST_TEXT = 4, 4, 500
_BY_KEY = "Shown by its key"


def phrase_uses(graph: CodeGraph, texts: TextFiles, allowed: Callable[[str], bool], phrase: str) -> KeyUses | None:
    """In the project's own spelling, since people do not copy capitals. None if no line holds it in any."""
    spelling = _spelling(graph, texts, allowed, phrase)
    if spelling is None or (found := key_uses(graph, texts, allowed, spelling)) is None:
        return None
    catalogs = {key: holder.path for holder in found.holders for key in _keys_of(texts, holder, spelling)}
    followed = islice(catalogs.items(), _KEYS_FOLLOWED)
    users = [holder for key, catalog in followed for holder in _users_of(graph, texts, allowed, key, catalog)]
    # A template may hold the text too, for when there is no translation.
    known = {(holder.path, holder.matches[0].line) for holder in found.holders}
    users = [holder for holder in users if (holder.path, holder.matches[0].line) not in known]
    return replace(found, holders=[*users, *found.holders], paths=found.paths | {each.path for each in users})


def is_in_code(graph: CodeGraph, found: KeyUses) -> bool:
    """Whether the product's own code shows it. A test or a document may only have an example of it."""
    return any(not is_prose(path) and role_in(graph, path) == Role.SOURCE for path in found.paths)


def _spelling(graph: CodeGraph, texts: TextFiles, allowed: Callable[[str], bool], phrase: str) -> str | None:
    """The product's rather than a document's or a test's, and then the one that was typed or else the commonest."""
    words = sorted(set(filterfalse(str.isdigit, _WORD.findall(phrase))), key=lambda word: (-len(word), word))
    holding = [
        {path for each in {word, word.lower(), word.capitalize(), word.upper()} for path in texts.that_may_hold(each)}
        for word in words[:_WORDS_LOOKED_UP]
    ]
    paths = sorted(set.intersection(*holding)) if holding else texts.that_may_hold(phrase)
    spaced = r"[^\S\n]+".join(map(_as_written, phrase.split()))
    pattern = re.compile(rf"(?<![A-Za-z0-9_]){spaced}(?![A-Za-z0-9_])", re.IGNORECASE)
    counts = Counter(
        (not is_prose(path) and role_in(graph, path) in (Role.SOURCE, Role.DATA), written)
        for path in filter(allowed, paths)
        for written in pattern.findall(texts.text(path))
    )
    return max(counts, key=lambda each: (each[0], each[1] == phrase, counts[each]))[1] if counts else None


def _as_written(word: str) -> str:
    """A pattern. A number on the screen is mostly a placeholder in the source."""
    return f"(?:{word}|{_PLACEHOLDER})" if word.isdigit() else re.sub("['’]", lambda _: _APOSTROPHE, re.escape(word))


def _keys_of(texts: TextFiles, holder: Holder, spelling: str) -> list[str]:
    """Of the entries that are this text, or without any of those that hold it. One line may have many entries."""
    if not (is_catalog(holder.path) or is_source_catalog(holder.path)):
        return []
    held = {each.line: each.text for each in holder.matches}
    keys = [(key, line) for key, line in keys_in(texts.text(holder.path).split("\n")) if line in held]
    namesakes = Counter((key.rpartition(".")[2], line) for key, line in keys)
    text = re.escape(spelling)
    for value in (rf"{text}[.!?:…]*+(?:[\"']|\s*$)", rf'[^"]{{0,{_LONGEST_TEXT}}}?{text}'):
        entry = re.compile(rf"""(?<![\w$@./-])([\w$@./-]++)["']?\s*+(?::|=>?)\s*+["']?{value}""")
        names = {(name.rpartition(".")[2], line) for line, written in held.items() for name in entry.findall(written)}
        meant = {name for name in names if namesakes[name] == 1}
        if names:
            return [key for key, line in keys if (key.rpartition(".")[2], line) in meant]
    return []


def _users_of(
    graph: CodeGraph, texts: TextFiles, allowed: Callable[[str], bool], key: str, catalog: str
) -> list[Holder]:
    """Code may put the file's name before a key, and Rails leaves out the language that comes first in the file."""
    for written in [key, key.partition(".")[2]] if key.count(".") > 1 else [key]:
        # A key of one part may as well be a column's name, so only a call that translates it counts.
        call = "" if "." in written else _TRANSLATES
        quoted = re.compile(rf"""(?:{call}["'`{{]|["'`]{re.escape(stem_of(catalog))}[.:]){re.escape(written)}["'`}}]""")
        holders = [
            Holder(path, uses, _BY_KEY)
            for path, matches in texts.find(written).items()
            if allowed(path) and not is_catalog(path) and not is_prose(path) and role_in(graph, path) == Role.SOURCE
            if (uses := [match for match in matches if quoted.search(match.text)])
        ]
        if holders:
            return holders
    return []
