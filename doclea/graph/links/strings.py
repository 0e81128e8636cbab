"""Works out the strings that a term can be, through constants, templates and the functions that build them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, product

from doclea.graph.extract.facts import Decl
from doclea.graph.links import sites as s
from doclea.graph.links.evaluate import MAX_HOPS, Meanings
from doclea.graph.links.sites import Term
from doclea.graph.links.urls import HOLE, NAMED, method_in

_MAX_OPTIONS = 8
_MAX_LENGTH = 500
# Through other declarations, for one name. Constants that are made of each other could otherwise take for ever.
_MAX_STEPS = 500
_FORMATS = frozenset({"format", "format!", "Format", "formatted", "Sprintf", "sprintf"})
_SLOT = re.compile(r"%(?:\((\w+)\))?[sdvq]|\{(\w*)\}")
_JOINS = re.compile(r"(?i:(?:url_?)?join(?:_?url|path)?|combine|implode)")
_KEEPS_TEXT = re.compile(
    r"(?i:to_?s(?:tring)?|string|as_str|replace.*|[lr]?strip|[lr]?trim.*|removesuffix|freeze|into)"
)
_MAKES_URL = re.compile(r"(?i:ur[il]|path|route|href|link|endpoint|resolve|prefix|base|api$|^to$|^create$|^parse$)")
_QUERY = re.compile(r"(?i:^qs$|query_?str|params$|(?:build|to|make)\w*query)")
_SETTING = re.compile(r"(?i:env(?:iron)?(?:\.|$)|config(?:\.|$))")
_DEFAULT = re.compile(r"""[=:]\s*["']([^"']*)["']$""")
_PATH = re.compile(rf"{HOLE}*(?:/|{NAMED})|https?://")


@dataclass(frozen=True)
class Frame:
    """Where a term is evaluated: a file, and the call of a function or the subclass that it is seen from."""

    path: str
    function: str = ""
    call: Term = s.NOTHING
    caller: "Frame | None" = None
    this: Decl | None = None
    hops: int = 0

    def enter(self, path: str, decl: Decl | None, call: Term) -> "Frame":
        return Frame(path, decl.key if decl else "", call, self, self.this, self.hops + 1)


def is_path(value: str) -> bool:
    return _PATH.match(value) is not None


class Strings:
    def __init__(self, meanings: Meanings) -> None:
        self._meanings = meanings
        self._steps = 0

    def of(self, term: Term | None, frame: Frame) -> list[str]:
        """With `HOLE` for each unknown part. There is none for an argument or an option that is not given."""
        self._steps = self._steps + 1 if frame.hops else 0
        if term is None:
            return []
        if self._steps > _MAX_STEPS:
            return [HOLE]
        op = term.op
        if op == s.TEXT:
            return [term.text]
        if op == s.JOIN:
            return _joined([self.of(part, frame) or [HOLE] for part in term.parts], "")
        if op in (s.EITHER, s.LIST):
            parts = [part for part in term.items if not self._lacks_argument(part, frame)] or term.items
            options = list(dict.fromkeys(value for part in parts for value in self.of(part, frame)))
            known = [value for value in options if value != HOLE]
            return known[:_MAX_OPTIONS] if any(known) else options
        if op == s.FIRST:
            return self._first(term.parts, frame)
        if op == s.ROUTE_NAME:
            names = (re.sub(f"{term.text}$", "", name) for name in self.of(term.parts[0], frame))
            return [f"{NAMED}{name}{NAMED}" for name in names]
        if op == s.CALL:
            return self._result(term, frame)
        meant = self.follow(term, frame)
        if meant is None:
            return []
        if meant[0] is not term:
            return self.of(*meant)
        if op == s.FIELD and term.text in ("href", "pathname", "value", "url") and term.parts[0].op == s.CALL:
            return self.of(term.parts[0], frame)
        return ["?" if _QUERY.search(term.text) else HOLE]

    def methods(self, term: Term | None, frame: Frame) -> list[str]:
        """HTTP methods, with "" for one that is not known. A library's constant is known by its name."""
        if term is None or (meant := self.follow(term, frame)) is None:
            return []
        term, frame = meant
        if term.op == s.FIRST:
            return next(filter(None, (self.methods(part, frame) for part in term.parts)), [])
        if term.op in (s.LIST, s.EITHER):
            return list(dict.fromkeys(method for part in term.items for method in self.methods(part, frame)))
        return [method_in(term.text) if term.op in (s.TEXT, s.NAME, s.FIELD) else ""]

    def follow(self, term: Term, frame: Frame) -> tuple[Term, Frame] | None:
        """What a name, a field or a parameter holds; the term itself if that is not known, None if it is not given."""
        if frame.hops >= MAX_HOPS:
            return term, frame
        if term.op == s.PARAMETER and frame.caller is not None and term.parts[0].text == frame.function:
            position, items = int(term.parts[1].text), frame.call.items
            given = frame.call.entry(term.text) or (items[position] if position < len(items) else None)
            if given is None and (default := _DEFAULT.search(term.parts[2].text)):
                given = s.text(default[1])
            return self.follow(given, frame.caller) if given else None
        if term.op not in (s.NAME, s.FIELD):
            return term, frame
        if term.expr is not None and (meant := self._meanings.meaning(term, frame.path, frame.this)):
            return self.follow(meant[0], frame.enter(meant[1], None, s.NOTHING))
        if term.op == s.FIELD:
            entry = self._entry(term.parts[0], term.text, frame)
            return (term, frame) if entry and entry[0] is s.NOTHING else entry
        return term, frame

    def _lacks_argument(self, term: Term, frame: Frame) -> bool:
        """A function does not return what it builds from an optional argument that was not given."""
        return term.op == s.JOIN and any(
            part.op == s.PARAMETER and self.follow(part, frame) is None for part in term.parts
        )

    def _first(self, choices: Sequence[Term], frame: Frame) -> list[str]:
        """An argument may be a URL or the options that hold one. If they hold none that is known, it may be the URL."""
        for choice in choices:
            values = self.of(choice, frame)
            if values and not (values == [HOLE] and choice.op == s.FIELD and choice.parts[0] in choices):
                return values
        return []

    def _entry(self, whole: Term, key: str, frame: Frame) -> tuple[Term, Frame] | None:
        if (meant := self.follow(whole, frame)) is None:
            return None
        whole, frame = meant
        if whole.op != s.LIST:
            return None if whole.op in (s.TEXT, s.JOIN) else (s.NOTHING, frame)
        unknown = None
        for part in reversed(whole.parts):
            if part.op == s.PAIR and part.text == key:
                return self.follow(part.parts[0], frame)
            if part.op not in (s.PAIR, s.UNKNOWN) and (spread := self._entry(part, key, frame)):
                if spread[0] is not s.NOTHING:
                    return spread
                unknown = spread
        return unknown

    def base(self, client: Term | None, frame: Frame) -> str:
        """The base URL that a client was made with, or ""."""
        meant = self.follow(client, frame) if client is not None else None
        if meant is None:
            return ""
        term, frame = meant
        if term.op == s.CALL and (made := self._meanings.meaning(term, frame.path)):
            term, frame = made[0], frame.enter(made[1], made[2], term)
        return next(iter(self.of(term.parts[0], frame)), "") if term.op == s.CLIENT else ""

    def _result(self, call: Term, frame: Frame) -> list[str]:
        receiver, items, name = call.parts[0], call.items, call.text
        if frame.hops < MAX_HOPS and (meant := self._meanings.meaning(call, frame.path, frame.this)):
            results = self.of(meant[0], frame.enter(meant[1], meant[2], call))
            if meant[0].op == s.TEXT or any("/" in result or NAMED in result for result in results):
                return results
        held = self.of(receiver, frame) if receiver.op else [HOLE]
        if name in _FORMATS:
            is_method = any(_SLOT.search(value) for value in held)
            patterns = held if is_method else self.of(next(iter(items), None), frame)
            return [self._filled(pattern, call, items[not is_method :], frame) for pattern in patterns] or [HOLE]
        if _JOINS.fullmatch(name) and items:
            listed = next((each.items for each in (receiver, *items) if each.op == s.LIST), items)
            options = [self.of(item, frame) or [HOLE] for item in listed]
            return [re.sub("(?<!:)//+", "/", each) for each in _joined(options, "/")]
        if name.lower() == "concat":
            return _joined([self.of(part, frame) or [HOLE] for part in call.parts], "")
        if len(items) == 2 and items[1].text.startswith("/") and _SETTING.search(f"{receiver.text}.{name}"):
            return self.of(items[1], frame)  # Its default.
        if _KEEPS_TEXT.fullmatch(name):
            if any(map(is_path, held)):
                return held
            if items and (len(items) > 1 or not receiver.op) and not name.lower().startswith("replace"):
                return self.of(items[0], frame) or [HOLE]
        # Any other function that makes a URL of a path is taken to put a base before it, or a query after it.
        for item in items[:2] if _MAKES_URL.search(name) or _QUERY.search(name) else ():
            if paths := [value for value in self.of(item, frame) if is_path(value) or value.startswith("api/")]:
                return [value if value.startswith((HOLE, NAMED, "http")) else HOLE + value for value in paths]
        return ["?" if _QUERY.search(name) or held == ["?"] else HOLE]

    def _filled(self, pattern: str, call: Term, items: list[Term], frame: Frame) -> str:
        remaining = iter(items)

        def fill(slot: re.Match[str]) -> str:
            key = slot[1] or slot[2] or ""
            if key.isdigit():
                given = next(islice(items, int(key), None), None)
            else:
                given = call.entry(key) if key else next(remaining, None)
            return next(iter(self.of(given, frame)), HOLE)

        return _SLOT.sub(fill, pattern)[:_MAX_LENGTH]


def _joined(options: list[list[str]], separator: str) -> list[str]:
    return [separator.join(parts)[:_MAX_LENGTH] for parts in islice(product(*options), _MAX_OPTIONS)]
